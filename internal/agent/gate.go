package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/permit"
	"hearth/internal/plain"
	"hearth/internal/sandbox"
	"hearth/internal/session"
	"hearth/internal/tool"
)

// CurrentOptions are the options with the mode and the rules as they stand.
func (a *Agent) CurrentOptions() Options {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Options
}

// CurrentMode is the permission mode.
func (a *Agent) CurrentMode() permit.Mode { return a.CurrentOptions().Mode }

// SetMode changes the permission mode, from the next call on.
func (a *Agent) SetMode(mode permit.Mode) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.Mode = mode
}

// policy only finds out whether there is a sandbox if a command may need one, since that takes a moment.
func (a *Agent) policy(command bool) permit.Policy {
	o := a.CurrentOptions()
	p := permit.Policy{Mode: o.Mode, Dir: a.Dir, Root: a.Root, Extra: o.Extra, Allow: o.Allow, Deny: o.Deny, Protected: a.own()}
	if a.Log != nil {
		p.Readable = a.readable(a.Log.State())
	}
	if command && p.Mode == permit.Auto {
		p.Sandbox = sandbox.Check()
	}
	return p
}

func (a *Agent) own() []string { return []string{a.Dirs.Config, a.Dirs.Data} }

// readable lists the folders of outputs that the conversation may point to.
func (a *Agent) readable(s session.State) (dirs []string) {
	for _, id := range append(slices.Clip(s.Ancestors), s.ID) {
		folder := filepath.Join(filepath.Dir(a.Log.Path()), id)
		if dirs = append(dirs, filepath.Join(folder, "outputs")); s.Private {
			dirs = append(dirs, filepath.Join(folder, "private"))
		}
	}
	return dirs
}

func (x *action) does(act tool.Action) bool {
	return slices.ContainsFunc(x.call.Effects, func(e tool.Effect) bool { return e.Action == act })
}

// paths lists the files and folders that a call names.
func (x *action) paths() []string {
	paths := slices.Clone(x.decision.Paths)
	for _, e := range x.call.Effects {
		if e.Action == tool.Read || e.Action == tool.Search || e.Action == tool.Write {
			paths = append(paths, e.Target)
		}
	}
	return paths
}

// prepare is the one gate in: it works out what a call would do, and what the policy says to that.
func (a *Agent) prepare(ctx context.Context, t *task, x *action) {
	hooked := a.beforeHooks(ctx, t, x)
	if x.broken {
		return
	}
	call, err := a.toolbox().find(x.Name).Prepare(a.env(), x.Args)
	if err != nil {
		x.refuse(err)
		return
	}
	x.call, x.result.Tool, x.result.Subject = call, cmp.Or(call.Name, x.Name), a.Masker.Mask(call.Subject)
	command := x.does(tool.Execute)
	x.decision = a.policy(command).Decide(x.result.Tool, call.Effects)
	x.heed(hooked)
	switch {
	case x.decision.Verdict == permit.Deny:
		x.refuse(fmt.Errorf("denied: %s", x.decision.Reason))
	case command && a.Masker.Has(x.Args):
		x.refuse(errors.New("the command holds the mask of a secret, not its value. Have the command read the value from its file, or change that file with edit"))
	case command && a.guard.Active() && sandbox.Check() != nil:
		x.insist(fmt.Sprintf("nothing keeps it from the sensitive files (%v)", sandbox.Check()))
	}
}

// insist makes a call need approval, whatever the mode and the rules.
func (x *action) insist(reason string) {
	x.decision.Verdict, x.decision.Reason, x.decision.Always = permit.AskUser, reason, nil
}

// admit gets a call its approval and its engine, and reports whether it may run.
func (a *Agent) admit(ctx context.Context, t *task, x *action) bool {
	sensitive := a.touchesSensitive(x)
	if sensitive != "" && a.localEngine() == "" {
		x.refuse(errRefused(a.env().Show(sensitive)))
		return false
	}
	if private := sensitive != "" || a.Log.State().Private; private && x.does(tool.Execute) && sandbox.Check() == nil {
		if x.decision.Confined = !x.does(tool.Unconfine); !x.decision.Confined {
			x.insist("outside the sandbox it could send sensitive content anywhere")
		}
	}
	a.warnOfLoss(ctx, x)
	if x.decision.Verdict == permit.AskUser {
		if err := a.approve(ctx, t, x); err != nil {
			x.refuse(err)
			return false
		}
	}
	if sensitive != "" {
		a.goPrivate(x.Name + " needs " + a.env().Show(sensitive))
	}
	// A command may have been prepared before the thread became private, with the public shell.
	if a.Log.State().Private && x.does(tool.Execute) {
		x.call, _ = a.private.find(x.Name).Prepare(a.env(), x.Args) // The same arguments passed before.
	}
	for _, path := range x.paths() {
		a.reach(path)
	}
	return true
}

func (a *Agent) approve(ctx context.Context, t *task, x *action) error {
	title := x.result.Tool + " " + x.result.Subject
	d := x.decision
	answer, err := a.ask(ctx, Question{Title: title, Detail: d.Reason, Diff: a.Masker.Mask(x.call.Preview), Parts: d.Parts, Always: d.Always})
	switch {
	case errors.Is(err, errNobody):
		t.unapproved = append(t.unapproved, plain.Line(title, 120))
		return fmt.Errorf("not run: it needs approval (%s), and %w. Do what you can without it, then say what is left for the user", d.Reason, err)
	case err != nil:
		return errors.New("not run: the user interrupted")
	case !answer.Yes:
		return fmt.Errorf("the user said no. %s", cmp.Or(answer.Text, "Do not try another way to the same end; ask what they want."))
	case answer.Always:
		a.remember(d.Always)
	}
	return nil
}

func (a *Agent) remember(texts []string) {
	rules, err := permit.ParseRules(texts...)
	a.mu.Lock()
	a.Allow = append(slices.Clip(a.Allow), rules...)
	a.mu.Unlock()
	if err = cmp.Or(err, a.Approvals().Add(texts...)); err != nil {
		a.notice("%s could not be saved: %v", strings.Join(texts, ", "), err)
	}
}

// hidden says why the model may not see a file outside a private thread, or "".
func (a *Agent) hidden(path string) string {
	if a.guard.Sensitive(path) {
		return "it is private"
	}
	return a.policy(false).Hidden(path)
}

// grant sets the terms of a call: whether its commands are confined, and whether sensitive files are hidden from it.
func (a *Agent) grant(callID string, confined, hide bool) tool.Grant {
	s := a.Log.State()
	spec := sandbox.Spec{Own: a.own(), Readable: a.readable(s)}
	if confined {
		spec.Restrict = &sandbox.Restrict{Project: a.Root, Extra: a.Extra, Temp: a.outputs(s) + "-tmp", NoCaches: s.Private}
	}
	policy := a.policy(false)
	return tool.Grant{
		Hidden: func(path string) string {
			if hide && a.guard.Sensitive(path) {
				return "private; name the path to search it on a local model"
			}
			return policy.Hidden(path)
		},
		Confine: func(cmd *exec.Cmd) (err error) {
			if hide && a.guard.Active() && sandbox.Check() == nil {
				if spec.Hide, err = a.guard.Hide(); err != nil {
					return err
				}
			}
			return spec.Confine(cmd)
		},
		Progress: func(text string) { a.Front.Show(Live{CallID: callID, Output: text}) },
	}
}

// screen takes out of a result what must be neither logged nor sent.
func (a *Agent) screen(x *action) {
	r := &x.result
	r.Text, r.Diff = a.Masker.Mask(r.Text), a.Masker.Mask(r.Diff)
	if a.Log.State().Private {
		return
	}
	path, found := a.guard.Finds(r.Text)
	switch path = a.env().Show(path); {
	case found && a.localEngine() == "":
		r.Result = tool.Result{Text: "It ran, but its output is withheld: " + errRefused(path).Error(), Failed: true}
	case found:
		a.goPrivate("the output of " + x.Name + " holds content of " + path)
	}
}
