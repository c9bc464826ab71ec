package jvm

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
)

// endBuild ends a build at its result. The tasks whose own line told nothing get the state rest.
func endBuild(b *taskrun.Builder, at console.Place, succeeded bool, rest evidence.TaskState) {
	// A result without its tasks, as tail leaves it, does not show that none ran.
	if succeeded && len(b.TaskRun(at).Tasks) == 0 {
		b.DropTasks()
	} else if run := b.EndTasks(at, rest); !succeeded && run.Complete() {
		run.Faults = append(run.Faults, evidence.Fault{Kind: evidence.Failure, Detail: "the build failed"})
	}
}
