package files

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"hearth/internal/tool"
)

// maxBuffer is the largest file for which the editor is asked.
const maxBuffer = 1 << 20

// buffered returns a file as it would be if the editor saved it, and whether the editor holds it.
// Only UTF-8 counts, since nothing says how the editor decoded any other file.
func buffered(ctx context.Context, env tool.Env, path string, disk []byte, c charset) (data []byte, held bool) {
	if env.Editor == nil || len(disk) > maxBuffer || c.Encoding != encoding.Nop || !utf8.Valid(disk) || c.isBinary(disk) {
		return disk, false
	}
	text, held := env.Editor.Buffer(ctx, path)
	if !held {
		return disk, false
	}
	mark := c.of(disk).mark
	saved, text := string(disk[len(mark):]), strings.TrimPrefix(text, bom)
	if toLF(saved) == toLF(text) {
		return disk, true
	}
	return []byte(mark + keepLineEnds(saved, toLF(text), "\n")), true
}

// SaveUnsaved writes to disk what the editor holds of a file. Done before the copy for undo is
// taken, it makes the user's unsaved work part of what undo returns to.
func SaveUnsaved(ctx context.Context, env tool.Env, path string) error {
	if env.Editor == nil {
		return nil
	}
	t, err := load(ctx, env, path, charset{Encoding: encoding.Nop})
	if err != nil || bytes.Equal(t.data, t.disk) {
		return nil // The change itself reports what is wrong with the file.
	}
	_, err = t.commit(ctx, t.data)
	return err
}

// throughEditor gives the editor the new text. It goes first, because an editor that reloads the
// file and is then sent the same change may make it twice. It returns what is then on disk.
func (t target) throughEditor(ctx context.Context, data []byte) (target, error) {
	if err := t.env.Editor.Update(ctx, t.path, strings.TrimPrefix(string(data), bom)); err != nil && !bytes.Equal(t.data, t.disk) {
		return t, fmt.Errorf("it has unsaved changes, and the editor did not take the new text: %w", err)
	}
	return loadDisk(t.env, t.path)
}

// sameText reports whether two files differ in no more than a byte order mark and line ends.
func sameText(a, b []byte) bool {
	plain := func(data []byte) string { return toLF(strings.TrimPrefix(string(data), bom)) }
	return plain(a) == plain(b)
}
