package agent

import (
	"testing"

	"hearth/internal/fake"
)

func TestOnlyLocalModelsGetTheAids(t *testing.T) {
	project := tree{"sum.go": "total := 1\n", "customers/a.csv": customers}
	const prompt = "Fix `sum.go`, as in customers/a.csv and ../config/config.yaml."
	near := fake.New(t, calls(edit("sum.go", "qqq", "x")), says("Sorry."), fake.Step{Expect: "send it again", Text: "I cannot."})
	newRig(t, "engines:\n"+local(near)+sensitive, project).do(prompt)
	has(t, near.Requests()[0].Last(), "total := 1", "one call at a time")
	lacks(t, near.Requests()[0].Last(), canary, "base_url")
	has(t, near.Requests()[1].Last(), "total := 1")
	stable(t, near)

	near.Push(says("<file path=\"sum.go\">\ntotal := 0\n</file>"), calls(write("sum.go", "total := 0\n")), says("Done."))
	r := newRig(t, "engines:\n"+local(near), project)
	r.do(prompt)
	has(t, r.file("sum.go"), "total := 0") // What was attached counts as read.

	near.Push(fake.Step{Expect: "sum.go", Text: "Found."})
	newRig(t, "engines:\n"+local(near), project).do("find the bug")

	far := fake.New(t, calls(edit("sum.go", "qqq", "x")), says("Sorry."))
	newRig(t, sonnet(far), project).do(prompt)
	lacks(t, far.Requests()[0].Last(), "total := 1", "one call at a time")
	if near.Pending() > 0 {
		t.Error("the local model was not sent back to work")
	}
}
