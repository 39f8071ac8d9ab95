package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/permit"
	"hearth/internal/plain"
	"hearth/internal/snapshot"
	"hearth/internal/tool"
)

// A bracket surrounds something that may change files, so that it can be undone and,
// in a private thread, so that the files it writes stay private.
type bracket struct {
	step  *snapshot.Step           // nil if undo does not cover it
	taint func() ([]string, error) // nil outside a private thread
}

// openBracket begins a bracket for the given files, or with none for the whole project.
func (a *Agent) openBracket(ctx context.Context, paths []string) (*bracket, error) {
	s, top := a.Log.State(), a.top.Log.State()
	b := &bracket{}
	var err error
	switch {
	case s.Private && paths != nil:
		err = a.guard.Taint(paths...)
	case s.Private:
		b.taint = a.guard.Watch(append([]string{a.Root}, a.Extra...))
	}
	if err != nil {
		return nil, err
	}
	b.step, err = a.Snapshots.Begin(ctx, snapshot.Task{Session: top.ID, Number: top.LastTask().Number}, paths)
	if errors.Is(err, snapshot.ErrNotCovered) {
		a.warn(err.Error() + ".")
		return b, nil
	}
	return b, err
}

// closeBracket returns the files that changed.
func (a *Agent) closeBracket(b *bracket) (changed []string) {
	if b.taint != nil {
		if paths, err := b.taint(); err != nil {
			a.notice("Files that were written locally could not be marked private: %v", err)
		} else if len(paths) > 0 {
			a.warn("Files written during local work are now private too; `hearth privacy` lists and clears them.")
		}
	}
	if b.step == nil {
		return nil
	}
	changes, err := b.step.End()
	if err != nil {
		a.notice("A change could not be recorded for undo: %v", err)
	}
	const most = 50
	env := a.env()
	for _, c := range changes {
		if !c.Folder && len(changed) < most {
			changed = append(changed, env.Show(tool.Resolve(a.Root, c.Path)))
		}
	}
	return changed
}

// bracketed runs a call that is not read-only.
func (a *Agent) bracketed(ctx context.Context, x *action, run func()) {
	var paths []string
	for _, e := range x.call.Effects {
		if e.Action == tool.Write {
			paths = append(paths, e.Target)
		}
	}
	if x.decision.ReadOnly || paths == nil && !x.does(tool.Execute) {
		run()
		return
	}
	a.endBackground()
	defer a.watchBackground(ctx)
	if x.Name == "use" { // Undo and restore keep their own record.
		run()
		return
	}
	b, err := a.openBracket(ctx, paths)
	if err != nil {
		x.refuse(fmt.Errorf("not run, because no copy could be kept for undo: %w. Tell the user", err))
		return
	}
	run()
	if x.broken && paths != nil {
		_ = b.step.Cancel() // Left open, it would be ended by the next one.
		return
	}
	x.result.Changed = a.closeBracket(b)
}

// watchBackground keeps a bracket open between calls while jobs are running, because they change files too.
func (a *Agent) watchBackground(ctx context.Context) {
	if a.Jobs() > 0 {
		a.background, _ = a.openBracket(ctx, nil) // The next call reports what is wrong.
	}
}

func (a *Agent) endBackground() {
	if a.background != nil {
		a.closeBracket(a.background)
		a.background = nil
	}
}

// warmSnapshots copies the project while the model thinks, so that the first change need not wait.
func (a *Agent) warmSnapshots() {
	if a.CurrentMode() != permit.Plan {
		a.warm.Do(func() {
			a.warming.Go(func() { _ = a.Snapshots.Warm(a.ctx) }) // The first change reports what is wrong.
		})
	}
}

// warnOfLoss says, before a command runs, what it would destroy that undo cannot bring back.
func (a *Agent) warnOfLoss(ctx context.Context, x *action) {
	paths := x.decision.Removes
	if x.decision.Confined { // Elsewhere it can reach only its own temporary folder.
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			return !slices.ContainsFunc(append([]string{a.Root}, a.Extra...), func(dir string) bool { return tool.Within(dir, path) })
		})
	}
	if len(paths) == 0 {
		return
	}
	lost, err := a.Snapshots.Uncovered(ctx, paths)
	if err != nil || len(lost) == 0 {
		return
	}
	warning := "undo cannot bring back " + plain.Line(strings.Join(lost, ", "), 300)
	switch {
	case x.decision.Verdict == permit.AskUser:
		x.decision.Reason += "; " + warning
	case a.CurrentMode() == permit.Auto:
		x.insist(warning)
	default:
		a.notice("Take care: %s.", warning)
	}
}
