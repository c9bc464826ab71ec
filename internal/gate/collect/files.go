package collect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
)

// maxCalledFiles bounds the local workflows and actions that one check follows.
const maxCalledFiles = 20

// workflowFiles reads the workflow files of the target's runs, each once.
type workflowFiles struct {
	client *github.Client
	target Target

	mu     sync.Mutex
	parsed map[fileAt]*workflow.File
	called map[fileAt][]byte
}

type fileAt struct{ path, ref string }

func newWorkflowFiles(client *github.Client, target Target) *workflowFiles {
	return &workflowFiles{client: client, target: target, parsed: map[fileAt]*workflow.File{}, called: map[fileAt][]byte{}}
}

// of returns the file that a run came from, or nil when it cannot be told. A
// pull_request run comes from a merge with the base branch, so where the head
// lacks the file, or one of the run's jobs, the base branch's is looked at.
func (w *workflowFiles) of(ctx context.Context, run github.Run, jobs []github.Job) (*workflow.File, error) {
	if !strings.HasPrefix(run.Path, ".github/workflows/") {
		return nil, nil
	}
	if run.Event == "pull_request_target" {
		return w.at(ctx, fileAt{run.Path, ""})
	}
	declaresAll := func(file *workflow.File) bool {
		return file != nil && !slices.ContainsFunc(jobs, func(job github.Job) bool { return !isBare(job) && len(file.Match(job.Name)) == 0 })
	}
	head, err := w.at(ctx, fileAt{run.Path, w.target.SHA})
	if err != nil || run.Event != "pull_request" || declaresAll(head) {
		return head, err
	}
	base, err := w.at(ctx, fileAt{run.Path, w.target.mergesInto()})
	if declaresAll(base) {
		return base, err
	}
	return cmp.Or(head, base), err
}

// listed is at for a file that the tree shows, so that to be refused it is an error.
func (w *workflowFiles) listed(ctx context.Context, at fileAt) (*workflow.File, error) {
	file, err := w.at(ctx, at)
	if file == nil && err == nil {
		if _, err = w.client.File(ctx, at.path, at.ref); !github.Refused(err) {
			err = nil
		}
	}
	return file, err
}

func (w *workflowFiles) at(ctx context.Context, at fileAt) (*workflow.File, error) {
	w.mu.Lock()
	file, known := w.parsed[at]
	w.mu.Unlock()
	if known {
		return file, nil
	}
	data, err := w.read(ctx, at)
	file, parseErr := workflow.Parse(data, func(path string) []byte {
		called, calledErr := w.readCalled(ctx, fileAt{path, at.ref})
		err = cmp.Or(err, calledErr)
		return called
	})
	if err != nil {
		return nil, err
	}
	if parseErr != nil && data != nil {
		// It must not be mistaken for absent, or the base branch's would speak for it.
		file = workflow.Unreadable()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.parsed[at] = file
	return file, nil
}

func (w *workflowFiles) readCalled(ctx context.Context, at fileAt) ([]byte, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	data, known := w.called[at]
	if known || len(w.called) >= maxCalledFiles || strings.Contains(at.path, "..") {
		return data, nil
	}
	data, err := w.read(ctx, at)
	if err == nil {
		w.called[at] = data
	}
	return data, err
}

// read returns nil for a file that is not to be had.
func (w *workflowFiles) read(ctx context.Context, at fileAt) ([]byte, error) {
	data, err := w.client.File(ctx, at.path, at.ref)
	if github.Refused(err) || errors.Is(err, github.ErrTooLarge) || errors.Is(err, github.ErrFolder) {
		return nil, nil
	}
	return data, err
}
