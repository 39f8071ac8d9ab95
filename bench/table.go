package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// heading starts a Markdown table, and row adds to it.
func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

// A figure is one quantity, with each agent's value in each round.
type figure struct {
	name   string
	values map[*Harness][]float64
}

type figures []figure

func (f *figures) add(name string, h *Harness, value float64) {
	i := slices.IndexFunc(*f, func(f figure) bool { return f.name == name })
	if i < 0 {
		i, *f = len(*f), append(*f, figure{name, map[*Harness][]float64{}})
	}
	(*f)[i].values[h] = append((*f)[i].values[h], value)
}

// print gives each agent's median and range, and Hearth's ratio to each rival.
func (f figures) print(title string, all []*Harness) {
	columns, rivals := []string{"Median (range)"}, all[:0]
	for _, h := range all {
		columns = append(columns, h.Name)
	}
	if all[0].ours() {
		rivals = all[1:]
	}
	for _, h := range rivals {
		columns = append(columns, "Ratio to "+h.Name)
	}
	heading(title, columns...)
	for _, figure := range f {
		cells := []any{figure.name}
		for _, h := range all {
			v := figure.values[h]
			cells = append(cells, fmt.Sprintf("%.1f (%.1f–%.1f)", median(v), slices.Min(v), slices.Max(v)))
		}
		for _, h := range rivals {
			cells = append(cells, fmt.Sprintf("%.2f", median(figure.values[all[0]])/median(figure.values[h])))
		}
		row(cells...)
	}
}

func median(values []float64) float64 {
	v := slices.Sorted(slices.Values(values))
	return (v[(len(v)-1)/2] + v[len(v)/2]) / 2
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
