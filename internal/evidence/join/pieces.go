package join

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// maxOwners bounds the executions that one clue leads to, which keeps the search linear.
const maxOwners = 32

// piece is a report that may hold only one class, file or target of an execution.
type piece struct {
	*account
	// content is equal for two reports of the same tests, which no one run writes.
	content string
	// place holds the words of its path, without those of its own class.
	place []string
}

// whole is an execution with the pieces that seem to be its own.
type whole struct {
	*account
	// name holds the words of its package and task, and jobWords those of its job.
	name, jobWords []string
	// listed holds the counts that it gives for each file, by stem.
	listed map[string]evidence.Counts

	pieces            []*piece
	contents, folders map[string]bool
	held              int
}

// gatherPieces joins the reports that a runner writes for each class or target
// into the executions that they are pieces of.
func gatherPieces(known, others []*account) {
	isOpen := func(r *account) bool { return !r.paired && r.folderPackage() == "" }
	known, others = list.Filter(known, isOpen), list.Filter(others, func(r *account) bool { return isOpen(r) && !r.Forms.Has(evidence.FromLog|evidence.FromReceipt) })
	if len(known) == 0 || len(others) == 0 {
		return
	}
	// Of a job's runs it is the last whose reports were not overwritten.
	slices.Reverse(known)
	wholes, byClue := list.Map(known, newWhole), map[string][]*whole{}
	for _, w := range wholes {
		for _, clue := range slices.Concat(cluesOf(w.account), w.name, w.jobWords) {
			if len(byClue[clue]) < maxOwners {
				byClue[clue] = append(byClue[clue], w)
			}
		}
	}
	for _, p := range list.Map(others, newPiece) {
		if w := likeliestWhole(p, byClue); w != nil {
			w.add(p)
		}
	}
	for _, w := range wholes {
		w.takePieces()
	}
}

// cluesOf lists an account's files and its runner. The empty clue leads to any execution.
func cluesOf(r *account) []string {
	clues := []string{"", "runner " + string(r.Runner)}
	for stem := range r.traits().stems {
		clues = append(clues, "file "+stem)
	}
	slices.Sort(clues)
	return clues
}

func newPiece(r *account) *piece {
	p, file := &piece{account: r, content: r.Origin.File}, slash.From(r.Origin.File)
	if len(r.Tests) > 0 {
		first := slices.MinFunc(r.Tests, func(a, b evidence.Test) int {
			return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name))
		})
		p.content = first.File + " " + first.FullName()
		for _, class := range []string{first.Suite, strings.ReplaceAll(first.File, "/", ".")} {
			file = path.Join(path.Dir(file), strings.Replace(path.Base(file), class, "", 1))
		}
	}
	p.place = tellingWords(file)
	return p
}

func newWhole(r *account) *whole {
	w := &whole{
		account: r, name: tellingWords(r.Task, r.Package), jobWords: tellingWords(r.job),
		listed: map[string]evidence.Counts{}, contents: map[string]bool{}, folders: map[string]bool{},
	}
	for _, file := range r.Files {
		w.listed[fileStem(file.Path)] = w.listed[fileStem(file.Path)].Plus(file.Counts)
	}
	return w
}

func likeliestWhole(p *piece, byClue map[string][]*whole) (best *whole) {
	var bestFit fit
	tried := map[*whole]bool{}
	for _, clue := range slices.Concat(cluesOf(p.account), p.place) {
		for _, w := range byClue[clue] {
			if tried[w] {
				continue
			}
			if tried[w] = true; !w.hasRoomFor(p) {
				continue
			}
			if fit := w.fit(p); best == nil || slices.Compare(fit[:], bestFit[:]) > 0 {
				best, bestFit = w, fit
			}
		}
	}
	return best
}

func (w *whole) hasRoomFor(p *piece) bool {
	if conflict(w.account, p.account) || w.contents[p.content] {
		return false
	}
	if len(w.pieces) > 0 && artifactOf(w.pieces[0].Origin) != artifactOf(p.Origin) {
		return false
	}
	if stranger := !writtenBy(w.account, p.account) && !w.lists(p); stranger && (p.Counts.Total() == 0 || disagree(w.job, p.job)) {
		return false
	}
	countsAll := !w.Uncounted && !w.HasFault(evidence.Incomplete)
	return !countsAll || w.lists(p) || w.held+p.Counts.Total() <= w.Counts.Total()
}

// fit ranks the owners of a piece. Its earlier numbers weigh more.
type fit [7]int

func (w *whole) fit(p *piece) fit {
	score := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	// "api" fits a report in api/ better than "api:impl" does, and worse one in api/impl/.
	shared := sharedWords(w.name, p.place)
	failsAlike := p.traits().failure != "" && w.names()[p.traits().failure] && w.Failed()
	return fit{
		score(w.bearsOut(p)), score(writtenBy(w.account, p.account)), score(failsAlike), 3*shared - len(w.name) + score(w.lists(p)),
		sharedWords(w.jobWords, p.place), score(w.folders[folderOf(p.Origin)]), score(len(w.pieces) == 0),
	}
}

func (w *whole) lists(p *piece) bool { return overlap(w.traits().stems, p.traits().stems) }

// bearsOut reports whether the execution itself counts the piece's files as the piece does.
func (w *whole) bearsOut(p *piece) bool {
	var listed evidence.Counts
	for stem := range p.traits().stems {
		listed = listed.Plus(w.listed[stem])
	}
	a, b := shapeOf(evidence.Execution{Counts: listed}), shapeOf(p.Execution)
	return listed.Total() > 0 && a.unrun == b.unrun && listed.Total() == p.Counts.Total()
}

func (w *whole) add(p *piece) {
	w.pieces, w.held = append(w.pieces, p), w.held+p.Counts.Total()
	w.contents[p.content], w.folders[folderOf(p.Origin)] = true, true
}

// takePieces joins all its pieces if they add up to it, and else those that it bears out.
func (w *whole) takePieces() {
	sum := func(pieces []*piece) *account {
		return sumOf(list.Map(pieces, func(p *piece) *account { return p.account }))
	}
	if len(w.pieces) == 0 {
		return
	}
	all := sum(w.pieces)
	addsUp := shapeOf(w.Execution) == shapeOf(all.Execution) && all.Counts.Total() > 0
	// One report that differs from the counts may have a better partner.
	mayDiffer := len(w.pieces) > 1 || w.Uncounted && w.Clean()
	if !differ(w.account, all) && (addsUp || mayDiffer && explains(w.account, all)) {
		w.take(all)
	} else if some := list.Filter(w.pieces, w.bearsOut); len(some) > 0 {
		part := sum(some)
		part.AllTests, part.AllFiles = false, false
		w.take(part)
	}
}
