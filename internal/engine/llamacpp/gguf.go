package llamacpp

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
)

// trainedWindow reads from a GGUF's header the longest context that the model can use, or zero
// if it does not say. Memory for a longer one would be taken and never used.
func trainedWindow(path string) (int, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	h := header{Reader: bufio.NewReader(f)}
	if magic := h.number(4); magic != 0x46554747 {
		return 0, fmt.Errorf("%s is not a GGUF model file", path)
	}
	h.skip(4 + 8) // the version and the number of tensors
	for keys := h.number(8); keys > 0 && h.err == nil; keys-- {
		key, kind := h.key(), h.number(4)
		if strings.HasSuffix(key, ".context_length") && kind == kindUint32 {
			return int(h.number(4)), nil
		}
		h.skipValue(kind, false)
	}
	return 0, nil
}

const (
	kindUint32 = 4
	kindString = 8
	kindArray  = 9
)

// A header reads GGUF values. After an error it reads zeros.
type header struct {
	*bufio.Reader
	err error
}

func (h *header) read(into []byte) {
	if h.err == nil {
		_, h.err = io.ReadFull(h, into)
	}
}

func (h *header) skip(size uint64) {
	if h.err == nil {
		_, h.err = h.Discard(int(size))
	}
}

func (h *header) number(size int) uint64 {
	var b [8]byte
	h.read(b[:size])
	return binary.LittleEndian.Uint64(b[:])
}

func (h *header) key() string {
	key := make([]byte, min(h.number(8), 1<<16))
	h.read(key)
	return string(key)
}

func (h *header) skipValue(kind uint64, inArray bool) {
	sizes := [...]uint64{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8}
	switch {
	case kind == kindString:
		h.skip(h.number(8))
	case kind >= uint64(len(sizes)) || kind == kindArray && inArray:
		h.err = fmt.Errorf("unknown kind of value %d", kind)
	case kind == kindArray:
		for kind, n := h.number(4), h.number(8); n > 0 && h.err == nil; n-- {
			h.skipValue(kind, true)
		}
	default:
		h.skip(sizes[kind])
	}
}
