package main

import (
	"errors"
	"fmt"
)

const soakParts = 4

// soak checks that what Hearth holds levels off over a long task with large outputs.
func soak(all []*Harness) error {
	if !all[0].ours() {
		return nil
	}
	scenario := &Scenario{Name: "soak", Setup: `head -c 100000 "$(go env GOROOT)/src/net/http/server.go" >large.txt`}
	calls := make([]Call, *soakCount)
	for i := range calls {
		// Agents treat a file's text and a log differently, so there is as much of each.
		calls[i] = Call{Run: fmt.Sprintf("echo part-$((%d)); cat large.txt", i), Need: []string{fmt.Sprint("part-", i)}}
		if i%2 == 1 {
			calls[i].Run = fmt.Sprintf(`awk '{print "part-" %d, $0}' large.txt`, i)
		}
	}
	d, err := newDrill(all[0], scenario)
	if err != nil {
		return err
	}
	defer d.close()
	t, err := newTree()
	if err != nil {
		return err
	}
	var samples []footprint
	lap, err := d.run(calls, func() { samples = append(samples, t.footprint()) })
	if err != nil {
		return err
	}
	heading(fmt.Sprintf("Soak, %d steps with outputs of 100 KB, and %d compactions", len(calls), lap.summaries),
		"Steps", "Peak memory, MB", "Most threads", "Most open files")
	var peaks []footprint
	for part := range soakParts {
		from, to := part*len(calls)/soakParts, (part+1)*len(calls)/soakParts
		var p footprint
		for _, s := range samples[from+1 : to+1] {
			p = p.peak(s)
		}
		peaks = append(peaks, p)
		row(fmt.Sprint(from+1, "–", to), fmt.Sprintf("%.1f", p.megabytes), p.threads, p.files)
	}
	return levelled(peaks[1], peaks[soakParts-1])
}

// levelled compares the peaks of the second quarter, when all is warm, with those of the last.
func levelled(early, late footprint) (err error) {
	const memorySlack, countSlack = 1.15, 4
	check := func(what string, early, late, limit float64) {
		if late > limit {
			err = errors.Join(err, fmt.Errorf("%s grew from %.0f to %.0f", what, early, late))
		}
	}
	check("megabytes", early.megabytes, late.megabytes, early.megabytes*memorySlack)
	check("threads", early.threads, late.threads, early.threads+countSlack)
	check("open files", early.files, late.files, early.files+countSlack)
	return err
}
