package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"hearth/internal/agent"
	"hearth/internal/bill"
	"hearth/internal/llm"
	"hearth/internal/permit"
	"hearth/internal/plain"
	"hearth/internal/session"
)

// A Slash is a command that every front end offers.
type Slash struct {
	Name, Args, Help string

	exclusive bool // it waits until no task is running
	run       func(context.Context, invocation) (Done, error)
}

type invocation struct {
	session *Session
	*agent.Agent
	args string
}

// Slashes lists the commands.
func Slashes() []Slash {
	return []Slash{
		{"help", "", "List the commands", false, help},
		{"model", "[ENGINE|PROVIDER/MODEL|auto]", "Show or pin the engine", false, model},
		{"effort", "[" + strings.Join(llm.Efforts, "|") + "]", "Show or set how hard the model thinks", false, effort},
		{"mode", "[plan|ask|auto|yolo]", "Show or set the permission mode", false, mode},
		{"compact", "[FOCUS]", "Replace the conversation with a summary", true, compact},
		{"clear", "", "Start a new session", true, clearSession},
		{"tasks", "", "List this session's tasks", false, tasks},
		{"undo", moveArgs, "Go back to before a task", true, undo},
		{"redo", moveArgs, "Take back an undo", true, redo},
		{"cost", "[" + strings.Join(bill.Groupings, "|") + "]", "Show this session's bill", false, showCost},
		{"context", "", "Show what fills the window", false, showContext},
		{"exit", "", "Leave", false, func(context.Context, invocation) (Done, error) { return Done{Exit: true}, nil }},
	}
}

func help(context.Context, invocation) (Done, error) {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, c := range Slashes() {
		fmt.Fprintf(w, "/%s %s\t%s\n", c.Name, c.Args, c.Help)
	}
	fmt.Fprint(w, "@FILE\tAttach a file to a prompt\n!COMMAND\tRun a command, and show the model its output")
	w.Flush()
	return Done{Output: b.String()}, nil
}

func model(_ context.Context, in invocation) (Done, error) {
	if err := in.Configure(session.Settings{Engine: in.args}); err != nil {
		return Done{}, err
	}
	m := in.Model()
	text := "Engine: " + describe(m)
	for _, e := range in.Config.Engines {
		if in.args == "" && e.Name != m.Name {
			text += "\n  also: " + describe(e.Model)
		}
	}
	return Done{Output: text}, nil
}

func describe(m llm.Model) string {
	where := map[bool]string{true: "local", false: "remote"}[m.Local]
	return fmt.Sprintf("%s (%s, %s)", m.Name, cmp.Or(m.ID, "the server's model"), where)
}

// ParseEffort reads a level of reasoning, in any case. None given is "".
func ParseEffort(level string) (string, error) {
	if level = strings.ToLower(level); level != "" && !slices.Contains(llm.Efforts, level) {
		return "", fmt.Errorf("there is no effort %q; use one of %s", level, strings.Join(llm.Efforts, ", "))
	}
	return level, nil
}

func effort(_ context.Context, in invocation) (Done, error) {
	level, err := ParseEffort(in.args)
	if err != nil {
		return Done{}, err
	}
	err = in.Configure(session.Settings{Effort: level})
	return Done{Output: "Effort: " + in.Log.State().Settings.Effort}, err
}

func mode(_ context.Context, in invocation) (Done, error) {
	if in.args != "" {
		m, err := permit.ParseMode(in.args)
		if err != nil {
			return Done{}, err
		}
		in.SetMode(m)
	}
	return Done{Output: "Mode: " + string(in.CurrentMode())}, nil
}

func compact(ctx context.Context, in invocation) (Done, error) {
	return Done{}, in.Compact(ctx, in.args)
}

func clearSession(_ context.Context, in invocation) (Done, error) {
	return Done{Output: "This is a new session."}, in.session.replace(nil, in.Log.State().Settings)
}

// replace puts the session in log, or a new one, in place of the current one. Only a job may call it.
func (s *Session) replace(log *session.Log, settings session.Settings) error {
	old := s.current()
	a, err := s.newAgent(old.Workspace, old.CurrentOptions(), log, settings)
	if err != nil {
		return err
	}
	old.Close()
	s.change(func() {
		s.agent = a
		s.watchers.send(Event{Switched: a.Log.State().ID})
	})
	a.Log.Publish(s.publish)
	return nil
}

func showCost(_ context.Context, in invocation) (Done, error) {
	if in.Log.State().Bill.Requests == 0 {
		return Done{Output: "Nothing has been spent."}, nil
	}
	items, err := bill.Items(in.Log.Path())
	if err != nil {
		return Done{}, err
	}
	report, err := bill.NewReport(cmp.Or(in.args, "kind"))
	if err != nil {
		return Done{}, err
	}
	report.Add(items...)
	var b strings.Builder
	err = report.Write(&b, "table")
	const latest = 5
	items = slices.DeleteFunc(items, func(item bill.Item) bool { return item.Miss == nil })
	if len(items) > 0 {
		fmt.Fprintf(&b, "\n%s missed the cache:\n", plain.Count(len(items), "request"))
	}
	for _, item := range items[max(0, len(items)-latest):] {
		fmt.Fprintf(&b, "  %s  %s\n", item.Started.Local().Format("15:04:05"), bill.Missed(item.Request))
	}
	return Done{Output: strings.TrimRight(b.String(), "\n")}, err
}

func showContext(_ context.Context, in invocation) (Done, error) {
	return Done{Output: bill.Context(in.Log.State(), in.Model().Window)}, nil
}
