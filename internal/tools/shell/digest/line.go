package digest

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"hearth/internal/llm"
)

// A class is how much a line tells.
type class uint8

const (
	plain   class = iota
	noise         // a passing test, progress, or a copy of the line before
	routine       // one of very many of its shape
	failure
)

// A line is one line of a log, as a terminal would show it.
type line struct {
	text    string
	repeats int32 // further copies that follow it
	rank    int32 // how many lines like it came before
	class   class
	passed  bool // it reports a passing test
	echo    bool // it is deep in a run of lines that differ only in their numbers
	shown   bool
}

func (l line) String() string {
	if l.repeats > 0 {
		return fmt.Sprintf("%s [%d times]", l.text, l.repeats+1)
	}
	return l.text
}

func (l line) cost() int { return llm.Tokens(l.String()) + 1 }

func classify(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	original := 0
	for raw := range strings.Lines(text) {
		l := line{text: visible(raw)}
		if len(lines) > 0 && l.text == lines[original].text {
			if l.class = noise; l.text != "" {
				lines[original].repeats++
			}
		} else {
			original = len(lines)
			l.class, l.passed = classOf(l.text)
		}
		lines = append(lines, l)
	}
	quietPassedTests(lines)
	findRoutine(lines)
	return lines
}

func classOf(text string) (c class, passed bool) {
	switch {
	case passes(text):
		return noise, true
	case announces(text):
		return noise, false
	case failureAt(text) >= 0:
		return failure, false
	case progresses(text):
		return noise, false
	}
	return plain, false
}

// visible drops colour codes and overwritten progress, and clips a very long line.
func visible(raw string) string {
	text := strings.TrimRight(raw, "\r\n")
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	if last := strings.LastIndex(text, "\r"); last >= 0 {
		var kept []string
		for state := range strings.SplitSeq(text[:last], "\r") {
			if failureAt(state) >= 0 {
				kept = append(kept, state)
			}
		}
		text = strings.Join(append(kept, text[last+1:]), " ")
	}
	return clip(strings.TrimRight(text, " \t"))
}

// clip keeps the ends of a very long line, and what surrounds a failure in it.
func clip(text string) string {
	const keep = 500
	if len(text) <= 4*keep {
		return text
	}
	middle := " … "
	if at := failureAt(text); at > keep/2 && at < len(text)-keep {
		middle += text[at-keep/4:at+keep] + " … "
	}
	return strings.ToValidUTF8(text[:keep]+middle+text[len(text)-keep:], "")
}

// quietPassedTests demotes what Go tests that went on to pass have logged, which looks just like
// what failing ones do. When only a few ran, their logs are probably why they were run.
func quietPassedTests(lines []line) {
	const few = 10
	passed := map[string]bool{}
	for _, l := range lines {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(l.text), "--- "); ok {
			result, rest, _ := strings.Cut(rest, ": ")
			name, _, _ := strings.Cut(rest, " ")
			before, seen := passed[name] // Two packages may use one name.
			passed[name] = (before || !seen) && result != "FAIL"
		}
	}
	current := ""
	for i := range lines {
		l := &lines[i]
		if strings.HasPrefix(l.text, "=== ") {
			current = l.text[strings.LastIndex(l.text, " ")+1:]
		} else if !strings.HasPrefix(l.text, "    ") || strings.HasPrefix(strings.TrimSpace(l.text), "--- ") {
			current = ""
		} else if logged := isDiagnostic(l.text[4:]) || hasPrefix(l.text, "        "); logged && passed[current] && len(passed) > few {
			l.class = noise
		}
	}
}
