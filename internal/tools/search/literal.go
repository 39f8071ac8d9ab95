package search

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxNeedles = 64
	caseBit    = 0x20
)

// A needle is a literal text. A byte b fits its place i if b|fold[i] == text[i].
type needle struct{ text, fold string }

func (n needle) at(data []byte, start int) bool {
	if start < 0 || start+len(n.text) > len(data) {
		return false
	}
	for i := range len(n.text) {
		if data[start+i]|n.fold[i] != n.text[i] {
			return false
		}
	}
	return true
}

func needleOf(r rune) needle {
	return needle{string(r), string(make([]byte, utf8.RuneLen(r)))}
}

// literals is what is known of the texts that an expression matches.
type literals struct {
	needles []needle // each text holds one of these; nil if nothing is known
	exact   bool     // each text is one of these
}

// An analysis finds the literals of an expression.
type analysis struct {
	// oddFolds are the characters outside ASCII that fold into it. The needles hold only for
	// lines without them.
	oddFolds []rune
}

func (a *analysis) of(re *syntax.Regexp) literals {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return literals{[]needle{{}}, true}
	case syntax.OpLiteral:
		return sequence(re.Rune, func(r rune) literals { return a.character(r, re.Flags&syntax.FoldCase != 0) })
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpCapture:
		return a.of(re.Sub[0])
	case syntax.OpPlus:
		return literals{needles: a.of(re.Sub[0]).needles}
	case syntax.OpQuest:
		if sub := a.of(re.Sub[0]); sub.exact {
			return literals{append(sub.needles, needle{}), true}
		}
	case syntax.OpConcat:
		return sequence(re.Sub, a.of)
	case syntax.OpAlternate:
		all := literals{exact: true}
		for _, sub := range re.Sub {
			l := a.of(sub)
			if l.needles == nil || len(all.needles) > maxNeedles {
				return literals{}
			}
			all = literals{append(all.needles, l.needles...), all.exact && l.exact}
		}
		return all
	}
	return literals{}
}

func (a *analysis) character(r rune, fold bool) literals {
	if !fold || unicode.SimpleFold(r) == r {
		return class([]rune{r, r})
	}
	var ranges []rune
	for f := unicode.SimpleFold(r); ; f = unicode.SimpleFold(f) {
		if r < utf8.RuneSelf && f >= utf8.RuneSelf && !slices.Contains(a.oddFolds, f) {
			a.oddFolds = append(a.oddFolds, f)
		}
		if ranges = append(ranges, f, f); f == r {
			break
		}
	}
	if r < utf8.RuneSelf {
		return literals{[]needle{{string(r | caseBit), string(rune(caseBit))}}, true}
	}
	return class(ranges)
}

func class(ranges []rune) literals {
	const maxSize = 4
	l := literals{exact: true}
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			// RuneError stands for any byte that is not UTF-8.
			if len(l.needles) == maxSize || r == utf8.RuneError || !utf8.ValidRune(r) {
				return literals{}
			}
			l.needles = append(l.needles, needleOf(r))
		}
	}
	l.exact = l.needles != nil
	return l
}

// sequence joins neighbouring exact parts, and picks the run that is cheapest to look for.
func sequence[T any](parts []T, analyse func(T) literals) literals {
	const maxLength = 64
	var best []needle
	consider := func(needles []needle) {
		if cost(needles) < cost(best) {
			best = needles
		}
	}
	run, exact := []needle{{}}, true
	for _, part := range parts {
		l := analyse(part)
		if l.exact && len(run)*len(l.needles) <= maxNeedles && len(run[0].text) < maxLength {
			run = product(run, l.needles)
			continue
		}
		consider(run)
		consider(l.needles)
		if run, exact = []needle{{}}, false; l.exact {
			run = l.needles
		}
	}
	if exact {
		return literals{run, true}
	}
	consider(run)
	return literals{needles: best}
}

func product(heads, tails []needle) (joined []needle) {
	for _, h := range heads {
		for _, t := range tails {
			joined = append(joined, needle{h.text + t.text, h.fold + t.fold})
		}
	}
	return joined
}
