package digest

import (
	"hash/maphash"
	"strings"
	"unicode"
)

// findRoutine marks lines that follow one of the log's own templates. This is what finds the odd
// line out in a format that nothing here knows: a shape is a line's punctuation and common words,
// so "check a … good" and "check b … good" share one, and "check c … kaputt" does not.
func findRoutine(lines []line) {
	counts, total := countWords(lines)
	often := int32(max(8, total/50))
	// A rare number is a value like any other, unless it takes the place of a constant.
	common := func(word string) bool {
		if hasDigit(word) {
			return counts[word] > int32(total/2)
		}
		return counts[word] >= max(8, int32(total/20))
	}
	seed := maphash.MakeSeed()
	shapes, seen := make([]uint64, len(lines)), map[uint64]int32{}
	for i := range lines {
		l := &lines[i]
		switch l.class {
		case plain:
			shapes[i] = shapeOf(seed, l.text, common)
		case failure: // Failures are alike only if nothing but numbers differs.
			shapes[i] = ^shapeOf(seed, l.text, func(word string) bool { return !hasDigit(word) })
		default:
			continue
		}
		l.rank = seen[shapes[i]]
		seen[shapes[i]]++
	}
	for i := range lines {
		if l := &lines[i]; l.class == plain && l.rank > 0 && seen[shapes[i]] >= often && l.text != "" {
			l.class = routine
		}
	}
	findEchoes(lines, shapes)
}

// findEchoes marks all but the first few and the last of a run, such as one assertion failing in a loop.
func findEchoes(lines []line, shapes []uint64) {
	const few = 5
	withoutDigits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, text)
	}
	run := 0
	for i := 1; i < len(lines); i++ {
		text, previous := strings.TrimSpace(lines[i].text), strings.TrimSpace(lines[i-1].text)
		// Failures are one and the same only if one line of source reports them.
		place, _, _ := strings.Cut(text, " ")
		same := lines[i].class == routine || lines[i].class == failure && isDiagnostic(text) && strings.HasPrefix(previous, place)
		if !same || shapes[i] != shapes[i-1] || withoutDigits(text) != withoutDigits(previous) {
			run = 0
		} else if run++; run > few {
			lines[i-1].echo = true
		}
	}
}

// countWords counts the lines that hold each word, and all lines, noise aside.
func countWords(lines []line) (counts map[string]int32, total int) {
	const maxWords = 200_000 // A common word turns up long before.
	counts = map[string]int32{}
	for _, l := range lines {
		if l.class == noise {
			continue
		}
		total++
		for _, word := range words(l.text) {
			if len(counts) < maxWords || counts[word] > 0 {
				counts[word]++
			}
		}
	}
	return counts, total
}

func shapeOf(seed maphash.Seed, text string, common func(string) bool) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	punctuation := func(between string) { // Padding, rules and underlines vary in length.
		for i := range len(between) {
			if between[i] != ' ' && (i == 0 || between[i] != between[i-1]) {
				h.WriteByte(between[i])
			}
		}
	}
	done := 0
	for at, word := range words(text) {
		punctuation(text[done:at])
		switch done = at + len(word); {
		case common(word):
			h.WriteString(word)
		case hasDigit(word):
			h.WriteByte('0')
		default:
			h.WriteByte('*')
		}
		h.WriteByte(' ')
	}
	punctuation(text[done:])
	return h.Sum64()
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

// looksLikeLog reports whether a good share of the lines are of sorts that only logs have.
func looksLikeLog(lines []line) bool {
	signs, total := 0, 0
	for i, l := range lines {
		if l.text == "" {
			continue
		}
		total++
		repeat := i > 0 && l.text == lines[i-1].text
		if l.class == noise && !repeat || stamped(l.text) {
			signs++
		}
	}
	return signs*3 >= total && !isData(lines) || mostlyRepeats(lines)
}

func mostlyRepeats(lines []line) bool {
	repeats := 0
	for _, l := range lines {
		repeats += int(l.repeats)
	}
	return repeats*10 >= len(lines)*9
}

// stamped reports a line with a log level, a step counter like [3/40], or a compiler's warning.
func stamped(text string) bool {
	for at, word := range words(text) {
		if at > 48 {
			break
		}
		switch word {
		case "TRACE", "DEBUG", "INFO", "WARN", "WARNING":
			if !strings.HasSuffix(text[:at], ",") && !strings.HasSuffix(text[:at], `"`) { // not a field of a record
				return true
			}
		}
	}
	counter, _, ok := strings.Cut(text, "] ")
	return ok && strings.HasPrefix(counter, "[") && strings.ContainsAny(counter, "/%") && strings.Trim(counter, "[ 0123456789/%") == "" || warns(text)
}

func warns(text string) bool {
	return strings.Contains(text, ": warning") || strings.HasPrefix(text, "warning") || strings.Contains(text, "Warning: ")
}

// isData reports output that is JSON, a diff or a table of separated values from its first line on.
func isData(lines []line) bool {
	first := lines[0].text
	if first == "[" || hasPrefix(first, "{", "[{", "diff --git ", "--- a/") {
		return true
	}
	for _, separator := range []string{",", "\t", "|"} {
		columns, rows := strings.Count(first, separator), 0
		for _, l := range lines {
			if columns > 0 && !l.passed && strings.Count(l.text, separator) == columns && !hasPrefix(l.text, "ok ", "? ") && !stamped(l.text) {
				rows++
			}
		}
		if rows*10 >= len(lines)*9 {
			return true
		}
	}
	return false
}
