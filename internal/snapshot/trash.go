package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// An Item is a file in the trash.
type Item struct {
	ID   string
	Path string // as in Change
	Size int64
	Time time.Time
	Task Task // without a session if Restore replaced it
	// Replaced marks a copy of what an undo, a redo or a restore replaced, or of what someone else
	// had written partway through a task. Any other item is a file that the task deleted.
	Replaced bool
}

// The trash holds each content of a path once, until a recorded change puts it back.
type trashKey struct {
	path name
	kind kind
	hash string
}

func keyOf(path name, st state) trashKey { return trashKey{path, st.Kind, st.Hash} }

type trashed struct {
	Item
	state  state
	record int
}

// Trash lists what all sessions have put there, the latest first.
func (s *Store) Trash(ctx context.Context) (items []Item, err error) {
	err = s.withLog(ctx, func() error {
		for _, t := range slices.SortedFunc(maps.Values(s.log.trash), func(a, b trashed) int {
			return cmp.Or(b.record-a.record, cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
		}) {
			items = append(items, t.Item)
		}
		return nil
	})
	return items, err
}

// Restore puts items back where they were, and returns what it did. A file that is in the way goes
// to the trash in its turn.
func (s *Store) Restore(ctx context.Context, ids ...string) ([]Change, error) {
	p := s.newPlanner()
	var done []change
	err := s.withLog(ctx, func() (err error) {
		byID := map[string]trashed{}
		for _, t := range s.log.trash {
			byID[t.ID] = t
		}
		for _, id := range ids {
			t, ok := byID[id]
			if !ok {
				return fmt.Errorf("the trash has no item %q", id)
			}
			path := name(t.Path)
			if _, twice := p.planned[path]; twice {
				return fmt.Errorf("two of the items are %s: choose one", path)
			}
			if now := p.at(path); !now.same(t.state) {
				p.try(change{Path: path, Before: now, After: t.state})
			}
		}
		if p.err == nil && p.changes != nil {
			done, err = s.carryOut(record{Action: restoring, Task: Task{Number: s.log.Last + 1}, Changes: p.changes}, p.conflicts)
		}
		return cmp.Or(p.err, err)
	})
	return describe(done, p.conflicts), err
}

// Uncovered returns what exists at or below paths, which are absolute, and could not be brought
// back if a command destroyed it: what is ignored, too large, in a .git or outside the project.
// The results are as in Change. A folder ends in a slash, and stands for all that is in it.
func (s *Store) Uncovered(ctx context.Context, paths []string) ([]string, error) {
	tree, err := s.scan(ctx)
	if err != nil && !errors.Is(err, ErrNotCovered) {
		return nil, err
	}
	var found []string
	add := func(path name, st state) {
		switch st.Kind {
		case isFolder:
			found = append(found, string(path)+"/")
		case isFile, isLink:
			found = append(found, string(path))
		}
	}
	for _, path := range paths {
		n := s.nameOf(path)
		e, known := tree.lookup(n)
		if !known || e.Unkept {
			st, _ := lstat(path)
			add(n, st)
			continue
		}
		if n += "/"; n == "./" {
			n = ""
		}
		e.sub.each(n, func(path name, e entry) {
			if e.Unkept {
				add(path, e.state)
			}
		})
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
