// Package prove shows that a command fails on the base code and passes on the change.
//
// Both halves run in a sandbox that is built the same way. So the user's tree
// is never written to, and the green half shows that the red one did not fail
// merely for being in a sandbox.
package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/purpose"
)

// ErrInterrupted means that a signal stopped the proof.
var ErrInterrupted = errors.New("interrupted")

// Request says what to prove.
type Request struct {
	Recorder record.Recorder
	Command  record.Command
	// Base is the branch that the work will be merged into. Empty means the default.
	Base string
	// Setup is a shell command that prepares each half, as a build does. Command.Timeout limits it too.
	Setup string
}

// Run runs both halves and leaves a receipt.
func Run(ctx context.Context, request Request) (proof receipt.Proof, err error) {
	repo, err := git.Open(ctx, request.Command.Dir)
	if err != nil {
		return proof, err
	}
	base, err := mergeBase(ctx, repo, request.Base)
	if err != nil {
		return proof, err
	}
	box, err := newSandbox(repo, base, request.Recorder.Tell)
	if err != nil {
		return proof, err
	}
	defer func() { err = errors.Join(err, box.remove()) }()

	header := receipt.Header{Kind: receipt.KindProve, Sandbox: filepath.ToSlash(box.root)}
	recording, err := request.Recorder.Begin(ctx, header, request.Command)
	if err != nil {
		return proof, err
	}
	p := &prover{Request: request, box: box, recording: recording}
	end, err := p.bothHalves(ctx)
	if end.Interrupted == "" {
		end.Interrupted = request.Recorder.Signals.Pending()
	}
	if end.Interrupted != "" {
		err = ErrInterrupted
	}
	if err != nil {
		end.Proof = &receipt.Proof{Result: inconclusive, Base: base, Cause: "it did not finish: " + err.Error()}
		end.Code = max(end.Code, 1)
	}
	end.Ended, end.Tree = time.Now().UTC(), recording.Header.Tree
	_, failure := request.Recorder.Finish(recording, end)
	return *end.Proof, errors.Join(err, failure)
}

// mergeBase falls back to HEAD, so that uncommitted work can be proven in a
// repository whose branches have unusual names.
func mergeBase(ctx context.Context, repo *git.Repo, ref string) (string, error) {
	base, err := repo.Base(ctx, ref)
	if errors.Is(err, git.ErrNoDefaultBranch) {
		if base, err = repo.Base(ctx, "HEAD"); err != nil {
			return "", errors.New("there is no commit yet, so there is no base code to fail on")
		}
	}
	return base.MergeBase, err
}

type prover struct {
	Request
	box       *sandbox
	recording *record.Recording
	// files are set once the change is known.
	*files
}

func (p *prover) bothHalves(ctx context.Context) (receipt.End, error) {
	work := p.recording.Before
	if work == nil {
		return receipt.End{}, errors.New("cannot read the working tree")
	}
	var err error
	if p.files, err = readFiles(ctx, p.box, work, p.Command); err != nil {
		return receipt.End{}, err
	}
	all := p.changed.Paths()

	p.Recorder.Tell("running on the base code (%.7s) with %d of the change's %d files: its tests", p.box.base, len(p.carried), len(all))
	quiet := p.Command
	stdout, stderr := newPrefixer(quiet.Stdout), newPrefixer(quiet.Stderr)
	quiet.Stdout, quiet.Stderr, quiet.Env = stdout, stderr, withoutJobFiles(quiet.Env)
	red, err := p.half(ctx, quiet, p.carried, baseStreams)
	// A reader that has gone away is noticed by the command, as in any pipeline.
	_, _ = stdout.Close(), stderr.Close()
	if err != nil || red.exit.Interrupted != "" {
		return receipt.End{Exit: red.exit}, err
	}
	generated := p.generatedSinceEdit(ctx)

	p.Recorder.Tell("running on the change")
	green, err := p.half(ctx, p.Command, all, nil)
	proof := judge(red, green)
	if proof.Result == neverRed {
		proof = p.doubt(ctx, proof, green, generated)
	} else if proof.Result == proven && len(p.code()) == 0 {
		proof = undecided("the command failed and then passed, but the change holds no code besides its tests; it is flaky, or the first run left something behind")
	}
	if !green.passed() && p.Setup == "" && len(p.box.unbuilt) > 0 {
		proof.Cause += fmt.Sprintf("; the copy lacks what a build left in the checkout (%s), so name the command that builds it with --setup", few(p.box.unbuilt))
	}
	proof.Base, proof.BaseExit, proof.Carried, proof.Setup = p.box.base, red.exit, p.carried, p.Setup
	return receipt.End{Exit: green.exit, Proof: &proof}, err
}

// baseStreams keeps the red half's output apart from what counts as evidence.
var baseStreams = map[receipt.Stream]receipt.Stream{receipt.Stdout: receipt.BaseStdout, receipt.Stderr: receipt.BaseStderr}

// half runs the command on the base code with these paths as they are in the
// working tree, and copies what it recorded into the proof's receipt.
func (p *prover) half(ctx context.Context, command record.Command, paths []string, rename map[receipt.Stream]receipt.Stream) (half, error) {
	if err := p.box.build(ctx, p.recording.Before, paths); err != nil {
		return half{}, fmt.Errorf("cannot build the sandbox: %w", err)
	}
	if signal := p.Recorder.Signals.Pending(); signal != "" {
		return half{exit: receipt.Exit{Interrupted: signal}}, nil
	}
	command, err := p.box.adopt(command)
	if err != nil {
		return half{}, err
	}
	if p.Setup != "" {
		setup := command
		setup.Argv = []string{"sh", "-c", p.box.relocate(p.Setup)}
		// What it prints is no result of the command, so none of it enters the receipt.
		if _, h, err := p.run(ctx, setup); err != nil || !h.exit.Succeeded() {
			h.setupFailed = true
			return h, err
		}
	}
	path, h, err := p.run(ctx, command)
	if err != nil {
		return h, err
	}
	h.expectsTests = slices.ContainsFunc(purpose.FromArgv(command.Argv).Commands, func(c purpose.Command) bool { return c.Runner() != "" })
	err = errors.Join(copyContent(path, p.recording.Writer, rename), p.read(ctx, &h, path), p.readScenarios(ctx, &h, command))
	return h, err
}

// run runs a command in the sandbox, and returns the path of its receipt.
func (p *prover) run(ctx context.Context, command record.Command) (string, half, error) {
	recorder, started := p.Recorder, time.Now()
	recorder.Evidence = filepath.Join(p.box.scratch, "receipts")
	result, err := recorder.Run(ctx, command)
	h := half{exit: result.Exit, started: started}
	if overtime := command.Timeout > 0 && result.Ended.Sub(started) >= command.Timeout; overtime && !result.Succeeded() {
		h.timeLimit = command.Timeout
	}
	return result.Path, h, err
}

// copyContent copies a receipt's output and, unless it is renamed, its reports.
func copyContent(path string, to *receipt.Writer, rename map[receipt.Stream]receipt.Stream) error {
	return withReader(path, func(from *receipt.Reader) error {
		for stream, data, ok := from.NextChunk(); ok; stream, data, ok = from.NextChunk() {
			if _, err := to.Stream(cmp.Or(rename[stream], stream)).Write(data); err != nil {
				return err
			}
		}
		for report, content, ok := from.NextReport(); ok && rename == nil; report, content, ok = from.NextReport() {
			if _, err := io.Copy(to.Report(report), content); err != nil {
				return err
			}
		}
		return nil
	})
}

func withReader(path string, use func(*receipt.Reader) error) error {
	file, err := receipt.Open(path)
	if err != nil {
		return err
	}
	reader, err := receipt.NewReader(file)
	if err == nil {
		err = use(reader)
	}
	return errors.Join(err, file.Close())
}
