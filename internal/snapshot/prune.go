package snapshot

import (
	"context"
	"maps"
	"slices"
	"time"
)

// prune drops the oldest tasks that are past the limits, and then the objects that nothing needs.
func (s *Store) prune(ctx context.Context) error {
	return s.scanLock.hold(ctx, func() error {
		wanted := map[string]bool{}
		if _, err := s.loadHead(ctx); err != nil {
			return err
		}
		want(wanted, s.tree)
		// A step that is under way needs its start, and all that has happened since.
		recent := s.log.Last + 1
		for number, start := range s.log.open {
			want(wanted, s.load(start.Tree, s.tree))
			recent = min(recent, number)
		}
		kept := s.tasksToKeep(wanted, recent)
		var records []record
		for _, r := range s.log.records {
			if r.Number >= recent {
				for _, c := range r.Changes {
					wanted[c.Before.Hash], wanted[c.After.Hash] = true, true
				}
			}
			if r.Number >= recent || r.matters() && kept[r.Task] {
				records = append(records, r)
			}
		}
		if len(records) < len(s.log.records) {
			if err := s.log.rewrite(records); err != nil {
				return err
			}
		}
		return s.objects.sweep(wanted)
	})
}

func want(wanted map[string]bool, tree *folder) {
	if tree != nil {
		wanted[tree.hash] = true
	}
	tree.each("", func(_ name, e entry) { wanted[e.Hash], wanted[e.Listing] = true, true })
}

// tasksToKeep goes from the latest task back until a limit is passed, and adds to wanted what they
// need. The latest is kept whatever its size, as are those with recent records.
func (s *Store) tasksToKeep(wanted map[string]bool, recent int) map[Task]bool {
	needs, counts, busy := s.needs(), map[Task]int{}, map[Task]bool{}
	for _, r := range s.log.records {
		if r.matters() {
			counts[r.Task] += max(len(r.Changes), 1)
		}
		busy[r.Task] = busy[r.Task] || r.Number >= recent
	}
	kept := map[Task]bool{}
	var bytes int64
	changes := 0
	for i, task := range slices.SortedFunc(maps.Keys(s.log.tasks), func(a, b Task) int { return s.log.tasks[b].last - s.log.tasks[a].last }) {
		for hash, size := range needs[task] {
			if !wanted[hash] {
				bytes += size + blockSize
			}
		}
		changes += counts[task]
		fits := i == 0 || bytes <= s.limits.history && changes <= s.limits.changes
		if kept[task] = busy[task] || fits && time.Since(s.log.tasks[task].time) <= s.limits.age; kept[task] {
			for hash := range needs[task] {
				wanted[hash] = true
			}
		}
	}
	return kept
}

// needs returns the objects, with their sizes, that each task's undo, redo and trash would use.
func (s *Store) needs() map[Task]map[string]int64 {
	needs := map[Task]map[string]int64{}
	add := func(task Task, st state) {
		if st.Hash != "" {
			needs[task][st.Hash] = st.Stamp.Size
		}
	}
	for task, t := range s.log.tasks {
		needs[task] = map[string]int64{}
		for _, cs := range []chains{t.done, t.undone} {
			for _, chain := range cs {
				for _, c := range chain {
					add(task, c.Before)
					add(task, c.After)
				}
			}
		}
	}
	for _, t := range s.log.trash {
		add(t.Task, t.state)
	}
	return needs
}
