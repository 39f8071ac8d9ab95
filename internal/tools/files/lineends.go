package files

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// withEnds gives every bare LF in text the form end.
func withEnds(text, end string) string {
	if end == "\n" {
		return text
	}
	return strings.ReplaceAll(toLF(text), "\n", end)
}

// endAt returns the line end of the line that holds text[i], or else of the line before.
func endAt(text string, i int, otherwise string) string {
	if next := strings.IndexByte(text[i:], '\n'); next >= 0 {
		i += next
	} else if i = strings.LastIndexByte(text, '\n'); i < 0 {
		return otherwise
	}
	if i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// keepLineEnds returns after with the line ends of before: a line that stays keeps its own, and a
// new one takes that of its place, or otherwise if before has none.
func keepLineEnds(before, after, otherwise string) string {
	crlf := strings.Count(before, "\r\n")
	if crlf == 0 || crlf == strings.Count(before, "\n") {
		return withEnds(after, endAt(before, 0, otherwise))
	}
	var out strings.Builder
	c, done := cursor{text: before}, 0
	for _, e := range udiff.Lines(toLF(before), toLF(after)) {
		start := c.advance(e.Start)
		out.WriteString(before[done:start])
		out.WriteString(withEnds(e.New, endAt(before, start, otherwise)))
		done = c.advance(e.End)
	}
	return out.String() + before[done:]
}

// A cursor turns rising offsets in toLF(text) into offsets in text.
type cursor struct {
	text    string
	lf, raw int
}

func (c *cursor) advance(to int) int {
	for ; c.lf < to; c.lf, c.raw = c.lf+1, c.raw+1 {
		if strings.HasPrefix(c.text[c.raw:], "\r\n") {
			c.raw++
		}
	}
	return c.raw
}
