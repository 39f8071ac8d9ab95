package search

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	maxStates = 4096    // of 1 kB each; beyond them the dfa starts afresh
	maxWide   = 1 << 18 // likewise for the steps kept for characters outside ASCII
	rowSize   = 256

	lineStart int32 = 0 // the first state
	unknown   int32 = -1
	matched   int32 = -2
)

// A dfa finds the lines that a program matches, at one table look-up a byte. It builds each state
// when it first reaches it. A state's number is the offset of its row in the table.
type dfa struct {
	*query
	table   []int32
	states  []state
	numbers map[string]int32
	wide    map[[2]int32]int32 // by state and character, the steps that the table does not hold
	visited []bool
}

// A state is the program's threads, and what ^ and \b need to know of the last character.
type state struct {
	threads []uint32
	last    rune // -1, 'a' or ' '
}

func newDFA(q *query) *dfa {
	d := &dfa{query: q, visited: make([]bool, len(q.prog.Inst))}
	d.reset()
	return d
}

func (d *dfa) reset() {
	d.table, d.states = d.table[:0], nil
	d.numbers, d.wide = map[string]int32{}, map[[2]int32]int32{}
	d.number(state{last: -1})
}

// find returns an offset in the first matching line of text, or -1. Every line must end in LF.
func (d *dfa) find(text []byte) int {
	s := lineStart
	for i := 0; ; {
		if s, i = run(d.table, s, text, i); i == len(text) {
			return -1
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == '\r' && !d.seesCR && text[i+1] == '\n' {
			r, size = '\n', 2
		}
		if s = d.step(s, r); s == matched {
			return i
		}
		i += size
	}
}

// run follows the table as far as it goes.
func run(table []int32, s int32, text []byte, i int) (int32, int) {
	at := int(s)
	for ; i < len(text); i++ {
		next := int(table[at+int(text[i])])
		if next < 0 {
			break
		}
		at = next
	}
	return int32(at), i
}

func (d *dfa) step(s int32, r rune) int32 {
	narrow := r < utf8.RuneSelf && r != '\r'
	if narrow && d.table[s+r] != unknown {
		return d.table[s+r]
	}
	if next, ok := d.wide[[2]int32{s, r}]; ok {
		return next
	}
	from := d.states[s/rowSize]
	if len(d.states) >= maxStates || len(d.wide) >= maxWide {
		d.reset()
		s = d.number(from)
	}
	next := d.advance(from, r)
	if narrow {
		d.table[s+r] = next
	} else {
		d.wide[[2]int32{s, r}] = next
	}
	return next
}

// advance runs a state's threads, and a new one from the program's start, over one character.
func (d *dfa) advance(from state, r rune) int32 {
	if r == '\n' {
		r = -1
	}
	context := syntax.EmptyOpContext(from.last, r)
	to := state{last: ' '}
	if syntax.IsWordChar(r) {
		to.last = 'a'
	}
	clear(d.visited)
	for todo := append(slices.Clone(from.threads), uint32(d.prog.Start)); len(todo) > 0; {
		pc := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; d.visited[pc] {
			continue
		}
		d.visited[pc] = true
		switch inst := &d.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				to.threads = append(to.threads, inst.Out)
			}
		}
	}
	if r < 0 {
		return lineStart
	}
	slices.Sort(to.threads)
	to.threads = slices.Compact(to.threads)
	return d.number(to)
}

func (d *dfa) number(s state) int32 {
	key := []byte{byte(s.last)}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	n, ok := d.numbers[string(key)]
	if !ok {
		n = int32(len(d.table))
		d.numbers[string(key)], d.states = n, append(d.states, s)
		for range rowSize {
			d.table = append(d.table, unknown)
		}
	}
	return n
}
