package main

import (
	"github.com/prometheus/procfs"
)

// A footprint is what some processes hold at one moment.
type footprint struct{ megabytes, threads, files float64 }

// A tree is the processes that were started after it was made. The benchmark has a process
// namespace to itself, so those are one agent's, even if they have left their parents.
type tree struct{ before map[int]bool }

func newTree() (tree, error) {
	t := tree{map[int]bool{}}
	all, err := procfs.AllProcs()
	for _, p := range all {
		t.before[p.PID] = true
	}
	return t, err
}

func (t tree) footprint() (f footprint) {
	all, _ := procfs.AllProcs() // newTree has shown that it can be read.
	for _, p := range all {
		if t.before[p.PID] {
			continue
		}
		stat, err := p.Stat()
		if err != nil {
			continue // It has just ended.
		}
		files, _ := p.FileDescriptorsLen()
		f = footprint{f.megabytes + float64(stat.ResidentMemory())/1e6, f.threads + float64(stat.NumThreads), f.files + float64(files)}
	}
	return f
}
