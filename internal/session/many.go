package session

import (
	"bytes"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Map yields each session, in order, with what read makes of it. It reads a few ahead, on all processors.
func Map[T any](sessions []Listing, read func(Listing) T) iter.Seq2[Listing, T] {
	return func(yield func(Listing, T) bool) {
		for done := 0; done < len(sessions); {
			// It starts with one, because a caller may want no more.
			some := sessions[done:min(len(sessions), 2*done+1, done+4*runtime.GOMAXPROCS(0))]
			done += len(some)
			results := make([]T, len(some))
			var wg sync.WaitGroup
			for i, l := range some {
				wg.Go(func() { results[i] = read(l) })
			}
			wg.Wait()
			for i, l := range some {
				if !yield(l, results[i]) {
					return
				}
			}
		}
	}
}

// MayMention is false only if one of words, which are in lower case, is in no prompt or reply of
// the log at path. It decodes nothing.
func MayMention(path string, words []string) bool {
	// JSON spells these two differently.
	missing := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.ContainsAny(w, `"\`) })
	if len(missing) == 0 {
		return true
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	said := fieldFilter("prompt", "reply")
	for line := range lines(f) {
		if !said(line) || !bytes.Contains(line, []byte(`"text"`)) {
			continue
		}
		lower := bytes.ToLower(line)
		missing = slices.DeleteFunc(missing, func(w string) bool { return bytes.Contains(lower, []byte(w)) })
		if len(missing) == 0 || bytes.Contains(line, []byte(`\u`)) {
			return true
		}
	}
	return false
}

// fieldFilter returns a test that passes the lines of entries with one of the fields, and few others.
func fieldFilter(fields ...string) func(line []byte) bool {
	var names [][]byte
	for _, field := range fields {
		names = append(names, []byte(`"`+field+`"`))
	}
	return func(line []byte) bool {
		const header = 96 // room for seq, time and the field's name
		return slices.ContainsFunc(names, func(name []byte) bool { return bytes.Contains(line[:min(len(line), header)], name) })
	}
}
