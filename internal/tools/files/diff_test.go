package files

import (
	"strings"
	"testing"
)

func TestDiffOfALongLineShowsTheChanges(t *testing.T) {
	filler := strings.Repeat("é,", 50_000)
	file := "first\n" + filler + "\n" + filler + "(old)" + filler + "[old]" + filler + "\nlast\n"
	b := newBench(t)
	b.put("f", file)
	added := strings.Repeat("new", longStretch)
	diff := b.says(Edit(), args{"path": "f", "old": "old", "new": added, "all": true}, "Edited").Diff
	b.holds("f", strings.ReplaceAll(file, "old", added))
	for _, want := range []string{"@@ -1,4 +1,4 @@", "(old)", "[old]", "(" + added + ")", "[" + added + "]", " bytes]…", "\n last\n"} {
		if !strings.Contains(diff, want) {
			t.Errorf("the diff lacks %.40q", want)
		}
	}
	if len(diff) > 20_000 {
		t.Errorf("the diff has %d bytes", len(diff))
	}
}

func TestDiffOfCountlessReplacementsIsASample(t *testing.T) {
	b := newBench(t)
	b.put("f", strings.Repeat("old"+strings.Repeat(",", 200), 5000))
	diff := b.says(Edit(), args{"path": "f", "old": "old", "new": "new", "all": true}, "5000 replaced").Diff
	if !strings.HasPrefix(diff, "f: the first 100 of 5000 replacements\n") || strings.Count(diff, "new,") != 100 || len(diff) > 50_000 {
		t.Errorf("%d bytes: %.100s", len(diff), diff)
	}
}
