package agent

import (
	"context"
	"os/exec"

	"hearth/internal/permit"
	"hearth/internal/sandbox"
	"hearth/internal/tool"
)

// hidden says why the model may not see a file outside a private thread, or "".
func (a *Agent) hidden(path string) string {
	if a.guard.Sensitive(path) {
		return "it is private"
	}
	return a.denied(path)
}

// denied says which rule forbids reading a file, or "".
func (a *Agent) denied(path string) string {
	return permit.Policy{Dir: a.Dir, Root: a.Root, Deny: a.Deny}.Hidden(path)
}

// grant sets the terms of a call. Sensitive files are hidden from it unless the thread is private.
func (a *Agent) grant(x *action) tool.Grant {
	s := a.Log.State()
	hide := !s.Private
	spec := sandbox.Spec{Own: a.own(), Readable: a.readable(s)}
	if x.decision.Confined {
		spec.Restrict = &sandbox.Restrict{Project: a.Root, Extra: a.Extra, Temp: a.outputs(s) + "-tmp", NoCaches: s.Private}
	}
	return tool.Grant{
		Hidden: func(path string) string {
			if hide && a.guard.Sensitive(path) {
				return "private; name the path to search it on a local model"
			}
			return a.denied(path)
		},
		Confine: func(cmd *exec.Cmd) (err error) {
			if hide && a.guard.Active() && sandbox.Check() == nil {
				if spec.Hide, err = a.guard.Hide(); err != nil {
					return err
				}
			}
			return spec.Confine(cmd)
		},
		Approve: func(ctx context.Context, e tool.Effect) error {
			d, err := a.decide(x.result.Tool, e)
			if err != nil || d.Verdict == permit.Allow {
				return err
			}
			return a.approve(ctx, x, d)
		},
		Progress: func(text string) { a.Front.Show(Live{CallID: x.ID, Output: text}) },
	}
}

// screen takes out of a result what must be neither logged nor sent.
func (a *Agent) screen(x *action) {
	r := &x.result
	if !a.Log.State().Private {
		if path, found := a.guard.Finds(r.Text); found {
			if err := a.refusal(path); err != nil {
				r.Result = tool.Result{Text: "It ran, but its output is withheld: " + err.Error(), Failed: true}
			} else {
				a.goPrivate("the output of " + r.Tool + " holds content of " + a.env().Show(path))
			}
		}
	}
	r.Text, r.Diff = a.Masker.Mask(r.Text), a.Masker.Mask(r.Diff)
}
