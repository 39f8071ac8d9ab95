package memory

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hearth/internal/llm"
	"hearth/internal/plain"
	"hearth/internal/rank"
)

const (
	indexTokens = 300
	mostWhole   = 5 // matches that are shown in full
	mostListed  = 20
)

// index lists the newest notes that fit its budget.
func (s *store) index() string {
	notes := s.notes()
	if len(notes) == 0 {
		return ""
	}
	text := "Your notes in memory, which may be out of date:"
	for i, n := range notes {
		line := "\n" + n.line()
		if llm.Tokens(text+line) > indexTokens {
			return fmt.Sprintf("%s\n…and %d more to find.", text, len(notes)-i)
		}
		text += line
	}
	return text
}

func (s *store) find(in input) string {
	notes := s.notes()
	if len(notes) == 0 {
		return "There are no notes."
	}
	var lines []string
	query := strings.TrimSpace(in.Name + " " + in.Text)
	if query == "" {
		for _, n := range notes {
			lines = append(lines, n.line())
		}
		return strings.Join(lines, "\n")
	}
	found := slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return slug(n.name) != slug(in.Name) })
	if len(found) == 0 {
		found = rank.Best(query, notes, func(n note) (string, string) { return n.name, n.text })
	}
	for i, n := range found {
		switch {
		case i < mostWhole:
			lines = append(lines, "## "+n.label(n.name), n.text, "")
		case i < mostListed:
			lines = append(lines, n.line())
		case i == mostListed:
			lines = append(lines, fmt.Sprintf("…and %d weaker matches.", len(found)-i))
		}
	}
	if len(found) == 0 {
		return "No note matches. Without text, find lists them all."
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (sh shelf) label(name string) string {
	if sh.global {
		name += " (global)"
	}
	if sh.private {
		name += " (private)"
	}
	return name
}

// line ends in "…" unless it is the whole note.
func (n note) line() string {
	text := gist(n.text)
	if strings.Contains(n.text, "\n") && !strings.HasSuffix(text, "…") {
		text += " …"
	}
	return n.label(n.name) + ": " + text
}

func gist(text string) string {
	const width = 120
	line, _, _ := strings.Cut(text, "\n")
	return plain.Line(strings.TrimLeft(line, "# "), width)
}

// page returns one page of text, cut at the end of a line where there is one.
func page(text string, number, tokens int) (string, error) {
	const footer, least = 30, 50
	if tokens == 0 {
		tokens = llm.Tokens(text) + footer
	}
	var pages []string
	for room := max(tokens-footer, least); text != ""; {
		end := min(len(text), 4*room)
		for llm.Tokens(text[:end]) > room {
			end = end * 9 / 10
		}
		if i := strings.LastIndexByte(text[:end], '\n'); end < len(text) && i > end/2 {
			end = i + 1
		}
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		pages, text = append(pages, text[:end]), text[end:]
	}
	switch number = max(number, 1); {
	case number > len(pages):
		return "", fmt.Errorf("the last page is %d", len(pages))
	case number < len(pages):
		return fmt.Sprintf("%s\n[Page %d of %d. For more, repeat the call with \"page\": %d.]", pages[number-1], number, len(pages), number+1), nil
	}
	return pages[number-1], nil
}
