// Package agent is the loop: ask the model, run its calls, and again. loop.go is the whole of it.
// Every request leaves through meter.go, and every tool call enters through gate.go.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"hearth/internal/cost"
	"hearth/internal/permit"
	"hearth/internal/privacy"
	"hearth/internal/rules"
	"hearth/internal/session"
	"hearth/internal/timeline"
	"hearth/internal/tool"
)

// An Agent works on one session. Run, Rest, Compact and Shell take turns;
// its other methods may be called at any time.
type Agent struct {
	*Workspace
	Options
	Log   *session.Log
	Front Front

	guard *privacy.Guard
	rules rules.Reader
	// What commands print in a private thread must not reach any other, so it has tools of its own.
	public, private toolbox

	mu     sync.Mutex // guards Mode, Allow and private
	models sync.Map   // by engine name, once opened

	ctx         context.Context // ends on Close
	cancel      context.CancelFunc
	warming     sync.WaitGroup
	warm        sync.Once
	begun       bool      // a prompt has been taken in this process
	answered    time.Time // when the last task ended, in this process
	pauses      []time.Duration
	spentBefore float64
	displaced   bool     // the last step went to a fallback
	ruled       []string // folders below the root whose rules apply
	background  *bracket // open while jobs run between calls
	warned      sync.Map
}

// New takes up the session in log, or with a nil log begins one. The Agent then owns the log.
func New(w *Workspace, o Options, log *session.Log, front Front) (*Agent, error) {
	a := &Agent{Workspace: w, Options: o, Log: log, Front: front}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	var err error
	if a.guard, err = privacy.New(w.Root, w.Config.Privacy.Sensitive, w.Dirs.Data); err != nil {
		return nil, err
	}
	always, err := w.Approvals().Load()
	if err != nil {
		return nil, err
	}
	a.Allow = slices.Clip(a.Allow)
	for _, rule := range always {
		if !slices.ContainsFunc(a.Allow, func(r permit.Rule) bool { return r.String() == rule.String() }) {
			a.Allow = append(a.Allow, rule)
		}
	}
	a.rules = rules.Reader{Root: w.Root, Global: []string{w.Dirs.Config, tool.Resolve(w.Dir, "~/.claude")}, Hidden: a.hidden}
	a.public, a.private = a.newToolbox(), a.newToolbox()
	if log == nil {
		a.Log = w.Sessions().Create(a.start())
		a.Log.Append(session.Entry{Settings: &session.Settings{Effort: cmp.Or(w.Config.Effort, "medium")}})
	}
	a.resume()
	if o.Interactive {
		a.pauses = w.Ledger.Pauses()
	}
	return a, a.Log.Err()
}

// resume rebuilds what the log implies, and closes a task that a crash left open.
func (a *Agent) resume() {
	s := a.Log.State()
	a.spentBefore = s.Bill.USD
	for _, text := range s.Released {
		a.guard.Release(text)
	}
	a.reach(a.Dir)
	for _, key := range s.NoteKeys() {
		if dir, ok := ruledFolder(key); ok {
			a.reach(dir)
		}
	}
	Recover(a.Log)
}

// Recover ends a task that was running when Hearth died or the log could not be written.
// No call is run again.
func Recover(log *session.Log) {
	if t := log.State().LastTask(); t.Number > 0 && t.Ended.IsZero() {
		closeTask(log, session.End{Reason: session.Interrupted, Detail: "Hearth stopped in the middle of this task."})
	}
}

// Close ends all that the agent started.
func (a *Agent) Close() {
	a.cancel()
	a.public.shell.Close()
	a.private.shell.Close()
	a.warming.Wait()
	a.paused(cost.Never)
	a.Log.Close()
}

// paused teaches the cost model how long the user stayed away after the last answer.
func (a *Agent) paused(pause time.Duration) {
	if a.Interactive && !a.answered.IsZero() {
		a.pauses = append(a.pauses, pause)
		_ = a.Ledger.Paused(pause) // It only tunes an estimate.
	}
}

// Timeline moves the session between its tasks.
func (a *Agent) Timeline() timeline.Timeline {
	return timeline.Timeline{Log: a.Log, Store: a.Snapshots}
}

// Configure changes the engine or the effort, from the next step on.
func (a *Agent) Configure(s session.Settings) error {
	if s.Engine != "" && s.Engine != session.Routed {
		e, err := a.Config.Engine(s.Engine)
		now := a.Log.State()
		switch {
		case err != nil:
			return err
		case !e.Local && (s.LocalOnly || now.Settings.LocalOnly):
			return fmt.Errorf("%s is remote, and this session is local only", e.Name)
		case !e.Local && now.Private:
			return fmt.Errorf("%s is remote, and this conversation holds sensitive content; /clear or /undo leaves that behind", e.Name)
		}
		s.Engine = e.Name
	}
	if s != (session.Settings{}) {
		a.Log.Append(session.Entry{Settings: &s})
	}
	return a.Log.Err()
}

// outputs is where the text that was cut from the context is kept.
func (a *Agent) outputs(s session.State) string {
	name := "outputs"
	if s.Private {
		name = "private"
	}
	return filepath.Join(session.Folder(a.Log.Path()), name)
}

// note tells the model something, and notice the user.
func (a *Agent) note(text string) { a.Log.Append(session.Entry{Note: &session.Note{Text: text}}) }

func (a *Agent) notice(format string, args ...any) {
	a.Log.Append(session.Entry{Notice: a.Masker.Mask(fmt.Sprintf(format, args...))})
}

// warn is a notice that is given once.
func (a *Agent) warn(text string) {
	if _, again := a.warned.LoadOrStore(text, true); !again {
		a.notice("%s", text)
	}
}
