package search

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
)

// Rough costs in nanoseconds, which only choose between ways that all give the same answer.
const (
	dfaCost    = 1.8  // a byte
	passCost   = 0.03 // a byte, for bytes.IndexByte
	stopCost   = 14   // each byte that it finds
	sampleCost = 0.9  // each sample
	lineCost   = 120  // each line that is passed on to the dfa
)

const (
	gramSize  = 3
	maxStride = 8
	gramMask  = 0x00dfdfdf // three bytes, without their case
	hashBits  = 14
)

// A prefilter finds needles of which every matching line holds one. It has two ways: to jump to a
// needle's rarest byte, and to sample the text at a stride that no long needle can slip through.
type prefilter struct {
	jumps   []needle
	sampled []needle
	stride  int
	grams   *[1 << hashBits]uint8 // by hash, 1 + the index in places; 0 for a gram of no needle
	places  [][]place
}

// A place is where in a needle a gram is.
type place struct {
	needle
	offset int
}

func newPrefilter(re *syntax.Regexp) *prefilter {
	var a analysis
	needles := a.of(re).needles
	if cost(needles) >= dfaCost {
		return nil
	}
	p, _ := choose(needles)
	for _, r := range a.oddFolds {
		p.jumps = append(p.jumps, needleOf(r))
	}
	p.grams = new([1 << hashBits]uint8)
	for _, n := range p.sampled {
		for offset := range p.stride {
			slot := &p.grams[hash([]byte(n.text[offset:]+" "))]
			if *slot == 0 {
				if len(p.places) < math.MaxUint8 { // After that, grams share the last list.
					p.places = append(p.places, nil)
				}
				*slot = uint8(len(p.places))
			}
			p.places[*slot-1] = append(p.places[*slot-1], place{n, offset})
		}
	}
	return &p
}

func hash(data []byte) uint32 {
	return (binary.LittleEndian.Uint32(data) & gramMask) * 0x9e3779b1 >> (32 - hashBits)
}

// cost estimates the time a byte that it takes to search by way of these needles.
func cost(needles []needle) float64 {
	if needles == nil || slices.Contains(needles, needle{}) {
		return math.Inf(1)
	}
	_, total := choose(needles)
	for _, n := range needles {
		chance := 1.0
		for i := range len(n.text) {
			chance *= min(2*frequency(n.text[i]), 1) // Letters keep company.
		}
		total += chance * lineCost
	}
	return total
}

// choose shares the needles between the two ways.
func choose(needles []needle) (best prefilter, least float64) {
	least = math.Inf(1)
	for stride := range maxStride + 1 { // With 0, none is sampled.
		p, total := prefilter{stride: stride}, 0.0
		for _, n := range needles {
			if stride > 0 && len(n.text) >= stride+gramSize-1 {
				p.sampled = append(p.sampled, n)
			} else {
				p.jumps = append(p.jumps, n)
				total += passCost + stopCost*frequency(n.text[rarest(n)])
			}
		}
		if p.sampled != nil {
			total += sampleCost / float64(stride)
		}
		if total < least {
			best, least = p, total
		}
	}
	return best, least
}

// frequency is about how much of source code a byte makes up.
func frequency(b byte) float64 {
	const commonFirst = " et\tr0anis,ocl()dx.fupm/_1g=hv\"bA2:{}yS3ERT4IC6w8OMP5NDLFk79V-*B[]UG;X&'<>\\H+W!z|qjKY%Z$Q#J`"
	rank := strings.IndexByte(commonFirst, b)
	if rank < 0 {
		rank = len(commonFirst)
	}
	return 0.2/float64(rank+3) - 0.0017
}

func rarest(n needle) (offset int) {
	for i := range len(n.text) {
		if frequency(n.text[i]) < frequency(n.text[offset]) {
			offset = i
		}
	}
	return offset
}

// candidates appends offsets in the lines of text that hold a needle, in order, at least one for each.
// Every line must end in LF.
func (p *prefilter) candidates(text []byte, found []int) []int {
	for _, n := range p.jumps {
		offset := rarest(n)
		found = jump(text, place{n, offset}, n.text[offset], found)
		if n.fold[offset] != 0 {
			found = jump(text, place{n, offset}, n.text[offset]&^caseBit, found)
		}
	}
	for i := 0; p.sampled != nil; i += p.stride {
		if i = sample(text, i, p.stride, p.grams); i < 0 {
			break
		}
		for _, at := range p.places[p.grams[hash(text[i:])]-1] {
			if at.at(text, i-at.offset) {
				found = append(found, i)
				break
			}
		}
	}
	slices.Sort(found)
	return found
}

func jump(text []byte, p place, b byte, found []int) []int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(text[i:], b)
		if n < 0 {
			return found
		}
		if i += n; p.at(text, i-p.offset) {
			found = append(found, i)
			i += bytes.IndexByte(text[i:], '\n')
		}
	}
}

// sample returns the first offset from i, by stride, of a gram that may be a needle's, or -1.
func sample(text []byte, i, stride int, grams *[1 << hashBits]uint8) int {
	for ; i+4 <= len(text); i += stride {
		if grams[hash(text[i:i+4:i+4])] != 0 {
			return i
		}
	}
	return -1
}
