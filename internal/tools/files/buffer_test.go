package files

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
)

// An editor holds one text, for whichever file it is asked about.
type editor struct {
	text   string
	save   func(text string) string // nil if it leaves the disk alone
	refuse error
}

func (e *editor) Buffer(context.Context, string) (string, bool) { return e.text, true }

func (e *editor) Update(_ context.Context, path, text string) error {
	if e.refuse != nil {
		return e.refuse
	}
	if e.text = text; e.save == nil {
		return nil
	}
	e.text = e.save(text)
	return os.WriteFile(path, []byte(e.text), 0o666)
}

func editing(t *testing.T, disk string, e *editor) *bench {
	b := newBench(t)
	b.put("a", disk)
	b.env.Editor = e
	return b
}

func oneToTwo() args { return args{"path": "a", "old": "one", "new": "two"} }

func TestUnsavedTextIsReadAndKept(t *testing.T) {
	for _, save := range []func(string) string{nil, toLF} {
		e := &editor{text: "one\nunsaved\n", save: save}
		b := editing(t, bom+"one\r\n", e)
		b.says(Read(), args{"path": "a"}, "one\nunsaved\n")
		if diff := b.says(Edit(), oneToTwo(), "Edited").Diff; strings.Contains(diff, "+unsaved") {
			t.Errorf("the user's work is shown as the model's:\n%s", diff)
		}
		b.holds("a", bom+"two\r\nunsaved\r\n")
		if toLF(e.text) != "two\nunsaved\n" {
			t.Errorf("the editor holds %q", e.text)
		}
		b.says(Write(), args{"path": "a", "content": "three\n"}, "Wrote")
	}
}

func TestTypingIsNeverOverwritten(t *testing.T) {
	e := &editor{text: "one\n"}
	b := editing(t, "one\n", e)
	b.says(Read(), args{"path": "a"}, "one")
	waiting := b.prepare(Edit(), oneToTwo())
	e.text = "one\ntyped\n"
	if result := b.run(waiting); !strings.Contains(result.Text, "changed by someone else") {
		t.Errorf("an edit that was prepared earlier says %q", result.Text)
	}
	b.says(Write(), args{"path": "a", "content": "new\n"}, "you have not read its current text")
	if b.holds("a", "one\n"); e.text != "one\ntyped\n" {
		t.Errorf("the editor holds %q", e.text)
	}
}

func TestEditorThatRefusesOrFormats(t *testing.T) {
	b := editing(t, "one\n", &editor{text: "one\nunsaved\n", refuse: errors.New("no")})
	b.says(Edit(), oneToTwo(), "it has unsaved changes")
	b.holds("a", "one\n")

	b = editing(t, "one\n", &editor{text: "one\n", refuse: errors.New("no")})
	b.says(Edit(), oneToTwo(), "Edited")
	b.holds("a", "two\n")

	b = editing(t, "one\n", &editor{text: "one\n", save: strings.ToUpper})
	b.says(Edit(), oneToTwo(), "changed it further")
	b.holds("a", "TWO\n")
}

func TestOtherEncodingsBypassTheEditor(t *testing.T) {
	b := editing(t, "one caf\xe9\n", &editor{text: "one café\n", save: toLF})
	b.says(Edit(), oneToTwo(), "Edited")
	b.holds("a", "two caf\xe9\n")
}

func TestSaveUnsavedBetweenPreparingAndRunning(t *testing.T) {
	b := editing(t, "one\n", &editor{text: "one\nunsaved\n"})
	call := b.prepare(Edit(), oneToTwo())
	b.must(SaveUnsaved(t.Context(), b.env, b.path("a")))
	b.holds("a", "one\nunsaved\n")
	b.run(call)
	b.holds("a", "two\nunsaved\n")
}
