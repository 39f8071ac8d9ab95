package main

import (
	"fmt"
	"time"
)

var stepKinds = []string{"read", "edit", "shell"}

// steps measures each agent's own time for a step, with a provider that answers at once.
func steps(all []*Harness) error {
	scenario, calls := chores(*stepCount / len(stepKinds))
	laps := max(1, *rounds/5)
	var measured figures
	for range laps {
		for _, h := range all {
			lap, err := runOnce(h, scenario, calls, nil)
			if err != nil {
				return err
			}
			var total time.Duration
			byKind := make([]time.Duration, len(stepKinds))
			for i, took := range lap.took {
				total += took
				byKind[i%len(stepKinds)] += took
			}
			n := float64(len(calls))
			measured.add("Time for a step, ms", h, millis(total)/n)
			for i, kind := range stepKinds {
				measured.add("… "+kind, h, millis(byKind[i])/n*float64(len(stepKinds)))
			}
			measured.add("CPU time for a step, ms", h, millis(lap.cpu)/n)
		}
	}
	measured.print(fmt.Sprintf("Steps, %d in each of %d rounds", len(calls), laps), all)
	return nil
}

// chores is a repository of n small files, and calls that read each, edit it and search it.
// What a call needs to show is in no call's own text, so only a real result can show it.
func chores(n int) (*Scenario, []Call) {
	s := &Scenario{Name: "steps", Setup: fmt.Sprintf(`for i in $(seq %d); do
		{ echo "note $i starts"; seq -f "item %%g on the list of note $i" 60; echo "state: open"; } >"note$i.txt"
	done`, n)}
	var calls []Call
	for i := 1; i <= n; i++ {
		file := fmt.Sprintf("note%d.txt", i)
		calls = append(calls,
			Call{Read: file, Need: []string{fmt.Sprintf("note %d starts", i)}},
			Call{Edit: file, Old: "state: open", New: "state: closed"},
			Call{Run: "grep -H state " + file, Need: []string{file + ":state: closed"}})
	}
	return s, calls
}

func runOnce(h *Harness, s *Scenario, calls []Call, onStep func()) (lap, error) {
	d, err := newDrill(h, s)
	if err != nil {
		return lap{}, err
	}
	defer d.close()
	return d.run(calls, onStep)
}
