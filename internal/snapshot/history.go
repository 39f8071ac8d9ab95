package snapshot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// A history is what the records add up to.
type history struct {
	open  map[int]record // the starts of the steps that have not ended
	tasks map[Task]*taskHistory
	trash map[trashKey]trashed
}

type taskHistory struct {
	last        int // the number of its last record
	time        time.Time
	done        chains // what undo would reverse
	undone      chains // what redo would reverse
	isUndone    bool
	interrupted bool
}

// chains are the changes to each path, oldest first. Those that follow on from each other are
// joined, so between any two of them somebody else changed the path.
type chains map[name][]change

// add reports whether somebody else came between c and the change before it.
func (cs chains) add(c change) (gap bool) {
	chain := cs[c.Path]
	if n := len(chain); n > 0 && chain[n-1].After.same(c.Before) {
		c.Before, c.Maybe = chain[n-1].Before, c.Maybe || chain[n-1].Maybe
		chain = chain[:n-1]
	} else {
		gap = n > 0
	}
	if !c.Before.same(c.After) {
		chain = append(chain, c)
	}
	if cs[c.Path] = chain; len(chain) == 0 {
		delete(cs, c.Path)
	}
	return gap
}

func newHistory() history {
	return history{map[int]record{}, map[Task]*taskHistory{}, map[trashKey]trashed{}}
}

func (h history) task(t Task) *taskHistory {
	if found := h.tasks[t]; found != nil {
		return found
	}
	return &taskHistory{done: chains{}, undone: chains{}}
}

func (h history) note(r record) {
	if r.Ends == 0 {
		h.open[r.Number] = r
		return
	}
	delete(h.open, r.Ends)
	if !r.matters() {
		return
	}
	t := h.task(r.Task)
	h.tasks[r.Task], t.last, t.time = t, r.Number, r.Time
	if t.interrupted = r.Interrupted && !r.byTool(); !t.interrupted {
		t.isUndone = r.Action == undoing
	}
	for i, c := range r.Changes {
		gap := t.done.add(c)
		if !r.byTool() {
			t.undone.add(c)
		}
		delete(h.trash, keyOf(c.Path, c.After))
		if deleted := c.After.Kind == absent || c.After.Kind == isFolder; c.Before.Hash != "" && (deleted || gap || !r.byTool()) {
			item := Item{fmt.Sprintf("%d.%d", r.Number, i), string(c.Path), c.Before.Stamp.Size, r.Time, r.Task, !deleted || !r.byTool()}
			h.trash[keyOf(c.Path, c.Before)] = trashed{item, c.Before, r.Number}
		}
	}
}

func (r record) byTool() bool { return r.Action == editing || r.Action == running }

// matters reports whether a record adds anything to the history.
func (r record) matters() bool { return r.Ends != 0 && (len(r.Changes) > 0 || !r.byTool()) }

// A Status is where a task stands.
type Status struct {
	// Changes are those in force, or if the task is undone those that redo would make.
	Changes []Change
	Undone  bool
	// Interrupted says that an undo, or if Undone a redo, stopped halfway. Running it again finishes it.
	Interrupted bool
}

// Tasks returns, by number, a session's tasks that have changed files or been undone, and that
// are still within the limits.
func (s *Store) Tasks(ctx context.Context, session string) (map[int]Status, error) {
	all := map[int]Status{}
	return all, s.withLog(ctx, func() error {
		for task, t := range s.log.tasks {
			if task.Session != session {
				continue
			}
			chains := t.done
			if t.isUndone {
				chains = t.undone
			}
			var changes []change
			for _, path := range slices.Sorted(maps.Keys(chains)) {
				c := overall(chains[path])
				if t.isUndone {
					c.Before, c.After = c.After, c.Before
				}
				changes = append(changes, c)
			}
			all[task.Number] = Status{describe(changes, nil), t.isUndone, t.interrupted}
		}
		return nil
	})
}

// overall sums up changes to one path.
func overall(chain []change) change {
	maybe := slices.ContainsFunc(chain, func(c change) bool { return c.Maybe })
	return change{chain[0].Path, chain[0].Before, chain[len(chain)-1].After, maybe}
}
