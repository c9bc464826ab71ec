package main

import (
	"fmt"
	"strings"
)

// target is a figure and the bound that it must keep.
type target struct {
	name, bound string
	value       float64
	met         bool
}

func (b *bench) atLeast(name string, value, bound float64) {
	b.targets = append(b.targets, target{name, fmt.Sprint("at least ", bound), value, value >= bound})
}

// atMost takes 0 for a figure that could not be measured.
func (b *bench) atMost(name string, value, bound float64) {
	b.targets = append(b.targets, target{name, fmt.Sprint("at most ", bound), value, value > 0 && value <= bound})
}

// cpuRatio compares CPU times, which other work on the machine disturbs least.
func cpuRatio(a, b measurement) float64 { return a.cpu.Seconds() / b.cpu.Seconds() }

// tables is the results in Markdown.
func (b *bench) tables() string {
	costs := [][]string{{"Process", "CPU s", "Wall s", "Peak MiB"}}
	for _, m := range b.measurements {
		costs = append(costs, []string{m.name, fmt.Sprintf("%.3f", m.cpu.Seconds()), fmt.Sprintf("%.3f", m.wall.Seconds()), fmt.Sprintf("%.0f", m.peak)})
	}
	targets := [][]string{{"Figure", "Measured", "Target", "Met"}}
	for _, t := range b.targets {
		met := "NO"
		if t.met {
			met = "yes"
		}
		targets = append(targets, []string{t.name, fmt.Sprintf("%.2f", t.value), t.bound, met})
	}
	return table(costs) + "\n" + table(targets)
}

func table(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	var out strings.Builder
	for n, row := range rows {
		for i, cell := range row {
			fmt.Fprintf(&out, "| %-*s ", widths[i], cell)
		}
		out.WriteString("|\n")
		if n == 0 {
			for _, width := range widths {
				out.WriteString("|" + strings.Repeat("-", width+2))
			}
			out.WriteString("|\n")
		}
	}
	return out.String()
}
