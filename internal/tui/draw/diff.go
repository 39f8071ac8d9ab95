package draw

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"hearth/internal/highlight"
)

// A Diff is a unified diff, parsed.
type Diff struct {
	Added, Removed int
	lines          []diffLine
}

type diffLine struct {
	kind   byte // ' ', '+' or '-' in a hunk; else one of those below
	number int
	text   string
}

const (
	fileName = 'f'
	skip     = 's'
	remark   = 'r'
)

var hunkHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)
})

// ParseDiff reads a diff of any number of files. What it does not understand, it shows as it is.
func ParseDiff(text string) (d Diff) {
	var before, after struct{ next, left int }
	name, hunks := "", 0
	for line := range strings.Lines(text) {
		line = cmp.Or(strings.TrimRight(line, "\r\n"), " ")
		l := diffLine{kind: line[0], text: line[1:]}
		switch {
		case l.kind == '-' && before.left > 0:
			l.number, before.next, before.left, d.Removed = before.next, before.next+1, before.left-1, d.Removed+1
		case l.kind == '+' && after.left > 0:
			l.number, after.next, after.left, d.Added = after.next, after.next+1, after.left-1, d.Added+1
		case l.kind == ' ' && after.left > 0:
			l.number, after.next, after.left = after.next, after.next+1, after.left-1
			before.next, before.left = before.next+1, before.left-1
		case strings.HasPrefix(line, "--- "):
			name = line[4:]
			continue
		case strings.HasPrefix(line, "+++ "):
			if hunks = 0; line[4:] != "/dev/null" {
				name = line[4:]
			}
			l = diffLine{kind: fileName, text: name}
		case hunkHeader().MatchString(line):
			found := hunkHeader().FindStringSubmatch(line)
			for i, n := range []*int{&before.next, &before.left, &after.next, &after.left} {
				*n, _ = strconv.Atoi(cmp.Or(found[i+1], "1"))
			}
			if hunks++; hunks == 1 {
				continue
			}
			l = diffLine{kind: skip}
		default:
			l = diffLine{kind: remark, text: line}
		}
		d.lines = append(d.lines, l)
	}
	return d
}

// Diff draws up to most lines of a diff, and counts those left out. It leaves out the name of the file called known.
func (t Theme) Diff(d Diff, known string, width, most int) (rows []string, left int) {
	lines, name, digits := d.lines[:min(len(d.lines), most)], "", 1
	for _, l := range lines {
		digits = max(digits, len(strconv.Itoa(l.number)))
	}
	for i := 0; i < len(lines); i++ {
		switch l := lines[i]; l.kind {
		case fileName:
			if name = l.text; name != known || i > 0 {
				rows = append(rows, Cut([]Span{{name, Bold}}, width)...)
			}
		case skip:
			rows = append(rows, t.Dim.Paint(fmt.Sprintf("%*s", digits, "⋮")))
		case remark:
			rows = append(rows, Wrap([]Span{{l.text, t.Dim}}, width)...)
		default:
			start := i
			for i+1 < len(lines) && strings.IndexByte(" +-", lines[i+1].kind) >= 0 {
				i++
			}
			rows = append(rows, t.hunk(lines[start:i+1], name, digits, width)...)
		}
	}
	return rows, len(d.lines) - len(lines)
}

func (t Theme) hunk(lines []diffLine, name string, digits, width int) (rows []string) {
	var texts []string
	for _, l := range lines {
		texts = append(texts, l.text)
	}
	others := counterparts(lines)
	for i, code := range highlight.Lines(name, strings.Join(texts, "\n")) {
		l, ink, paper, words := lines[i], t.Dim, Style(""), Style("")
		switch l.kind {
		case '+':
			ink, paper, words = t.Good, t.Added, t.AddedWords
		case '-':
			ink, paper, words = t.Bad, t.Removed, t.RemovedWords
		}
		spans := t.coloured(code, paper)
		if l.kind != ' ' && paper == "" {
			spans = []Span{{l.text, ink}}
		}
		if other, paired := others[i]; paired {
			from, to := difference(l.text, other)
			spans = restyle(spans, from, to, words)
		}
		first, rest := fmt.Sprintf("%*d %c ", digits, l.number, l.kind), fmt.Sprintf("%*s %c ", digits, "", l.kind)
		for _, row := range Hang((paper + ink).Paint(first), (paper + ink).Paint(rest), Cut(spans, width-len(first))) {
			rows = append(rows, Fill(row, width, paper))
		}
	}
	return rows
}
