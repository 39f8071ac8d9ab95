package files

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A diff is for people to read, and is logged and sent to every front end.
// In a minified file, whole lines would make that of a small edit twice the size of the file.
const (
	longStretch = 2000 // bytes of one line that are shown whole
	stretchEnds = 300  // bytes that are shown at each end of a longer one
	longDiff    = 1 << 20
	sampleSpans = 100 // replacements that stand for all in a longer diff
)

func unified(name, before, after string) string {
	return udiff.Unified(name, name, display(before), display(after))
}

// diff shows what m does to text.
func (m match) diff(name, text string) string {
	diff := m.abridgedDiff(name, text)
	if all := len(m.spans); len(diff) > longDiff && all > sampleSpans {
		m.spans = m.spans[:sampleSpans]
		return fmt.Sprintf("%s: the first %d of %d replacements\n", name, sampleSpans, all) + m.abridgedDiff(name, text)
	}
	return diff
}

// abridgedDiff shortens only the text that stays.
func (m match) abridgedDiff(name, text string) string {
	var before strings.Builder
	spans, done := make([]span, len(m.spans)), 0
	for i, s := range m.spans {
		before.WriteString(abridge(text[done:s.start], longStretch))
		spans[i] = span{before.Len(), before.Len() + s.end - s.start}
		before.WriteString(text[s.start:s.end])
		done = s.end
	}
	before.WriteString(abridge(text[done:], longStretch))
	m.spans = spans
	return unified(name, before.String(), m.apply(before.String()))
}

// abridge leaves out the middle of each line that is longer than most.
func abridge(text string, most int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > most {
			// The masker looks for the parts of a secret beside each ellipsis.
			head, tail := strings.ToValidUTF8(line[:stretchEnds], ""), strings.ToValidUTF8(line[len(line)-stretchEnds:], "")
			line = fmt.Sprintf("%s…[%d bytes]…%s", head, len(line)-2*stretchEnds, tail)
		}
		out.WriteString(line)
	}
	return out.String()
}
