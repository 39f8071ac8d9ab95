// Package digest fits a command's output into one tool result. Data is paged as it is. A long log
// loses what is known to be noise or is repetitive, and keeps its failures and whatever is unusual.
package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/llm"
)

// A Kind is what the command tells of its output.
type Kind int

// The kinds, from the one that loses least.
const (
	Exact   Kind = iota // diffs, file contents and search results
	Unknown             // a log if it looks like one, and otherwise data
	Log                 // of a build or of tests
)

// A Part is a stretch of output of one kind.
type Part struct {
	Kind Kind
	Text string
}

// shortTokens is the size up to which output is never touched.
const shortTokens = 2000

// Fit returns the parts in at most about page tokens, and whether anything was left out.
// Where lines were, it gives their numbers in the whole output.
func Fit(parts []Part, page int, failed bool) (text string, cut bool) {
	texts, firstLines, order := make([]string, len(parts)), make([]int, len(parts)), make([]int, len(parts))
	line := 1
	for i, p := range parts {
		texts[i], firstLines[i], order[i] = p.fit(line, page, failed), line, i
		line += strings.Count(p.Text, "\n")
	}
	// Each part gets an even share of the page, and what the smaller ones leave over.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	for n, i := range order {
		if share := page / (len(order) - n); llm.Tokens(texts[i]) > share {
			texts[i] = parts[i].fit(firstLines[i], share, failed)
		}
		page -= llm.Tokens(texts[i])
		cut = cut || texts[i] != parts[i].Text
	}
	return strings.Join(texts, ""), cut
}

func (p Part) fit(firstLine, budget int, failed bool) string {
	tokens := llm.Tokens(p.Text)
	if tokens <= budget && (tokens <= shortTokens || p.Kind == Exact) {
		return p.Text
	}
	if p.Kind == Exact {
		return paged(p.Text, firstLine, budget, budget/20)
	}
	lines := classify(p.Text)
	if p.Kind == Log && !isData(lines) || looksLikeLog(lines) {
		return reduced(lines, firstLine, budget, failed)
	}
	if tokens <= budget {
		return p.Text
	}
	if !failed && !slices.ContainsFunc(lines, func(l line) bool { return l.class == failure }) {
		return paged(p.Text, firstLine, budget, budget/20)
	}
	return pagedWithFailures(p.Text, lines, firstLine, budget)
}

const gapTokens = 25 // the note that stands for what a page leaves out

// paged returns the start of text, how to go on, and its last lines.
func paged(text string, firstLine, budget, tailBudget int) string {
	head := start(text, budget-tailBudget-gapTokens)
	rest := text[len(head):]
	tail := ending(rest, tailBudget)
	from := firstLine + strings.Count(head, "\n")
	to := from + strings.Count(strings.TrimSuffix(rest[:len(rest)-len(tail)], "\n"), "\n")
	if head != "" && !strings.HasSuffix(head, "\n") {
		return fmt.Sprintf("%s\n[line %d is cut after %d bytes; left out up to line %d]\n%s", head, from, len(head)-strings.LastIndex(head, "\n")-1, to, tail)
	}
	return fmt.Sprintf("%s[lines %d-%d left out: read the file named below at offset %[2]d]\n%[4]s", head, from, to, tail)
}

// pagedWithFailures is for long output that may be data, yet may report a failure anywhere.
func pagedWithFailures(text string, lines []line, firstLine, budget int) string {
	s := selection{lines: lines, left: budget / 2}
	s.ends()
	s.failures()
	s.left += budget - budget/2
	offset := 0
	for i := range lines { // The first page, as it was.
		raw, _, _ := strings.Cut(text[offset:], "\n")
		offset += len(raw) + 1
		l := &lines[i]
		if l.shown {
			s.left += l.cost()
		}
		if s.left -= llm.Tokens(raw) + 1; s.left < 0 {
			if i == 0 {
				return paged(text, firstLine, budget/2, 0) + reduced(lines[1:], firstLine+1, budget/2, true)
			}
			break
		}
		l.text, l.shown, l.repeats = raw, true, 0
	}
	return s.render(firstLine)
}

// start returns the whole lines at the start of text that fit, or part of a line if those are too few.
func start(text string, budget int) string {
	size, left := 0, budget
	for line := range strings.Lines(text) {
		// Rounded up for each line, the estimates could waste a tenth of the page.
		if left -= llm.Tokens(line); left < 0 {
			if left = budget - llm.Tokens(text[:size+len(line)]); left < 0 {
				break
			}
		}
		size += len(line)
	}
	if llm.Tokens(text[:size]) >= budget/4 {
		return text[:size]
	}
	size = min(len(text), max(budget, 0)*7/2)
	for llm.Tokens(text[:size]) > max(budget, 0) {
		size = size * 9 / 10
	}
	return strings.ToValidUTF8(text[:size], "")
}

// ending returns the last few whole lines of text.
func ending(text string, budget int) string {
	from := len(text)
	for range 10 {
		previous := strings.LastIndex(text[:max(from-1, 0)], "\n") + 1
		if previous == 0 || llm.Tokens(text[previous:]) > budget {
			break
		}
		from = previous
	}
	return text[from:]
}
