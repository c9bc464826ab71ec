package prove

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	// maxProofAge keeps the proof of earlier work out of a new description.
	maxProofAge = 24 * time.Hour
	// maxOracles keeps the answer readable. One is proof enough.
	maxOracles = 3
)

// Proven returns the tests that a recent proof showed red and then green, and that are still
// there, with that proof. It takes the newest proof that ran the script, or else the newest of all.
func Proven(ctx context.Context, repo *git.Repo, folder receipt.Folder, script string) ([]prtemplate.Reference, receipt.Receipt, error) {
	paths, err := folder.List()
	var proofs []receipt.Receipt
	for _, file := range paths {
		// verify tells of one that cannot be read.
		if r, err := receipt.Load(file); err == nil && r.End != nil && r.End.Proof != nil && time.Since(r.Started) < maxProofAge {
			proofs = append(proofs, r)
		}
	}
	if err != nil || len(proofs) == 0 {
		return nil, receipt.Receipt{}, err
	}
	chosen := proofs[max(0, slices.IndexFunc(proofs, func(r receipt.Receipt) bool {
		return strings.Contains(strings.Join(r.Argv, " "), path.Base(script))
	}))]
	work, err := repo.Snapshot(ctx, record.IsReceipt)
	if err != nil {
		return nil, chosen, err
	}
	var oracles []prtemplate.Reference
	for _, red := range chosen.End.Proof.RedTests {
		oracle, found := locate(ctx, repo, work, chosen.End.Proof.Carried, red)
		if found && !slices.ContainsFunc(oracles, func(known prtemplate.Reference) bool { return known.String() == oracle.String() }) {
			oracles = append(oracles, oracle)
		}
		if len(oracles) == maxOracles {
			break
		}
	}
	return oracles, chosen, nil
}

// locate finds a test in the source. A runner may have named no file for it, or only the end of its path.
func locate(ctx context.Context, repo *git.Repo, work *git.Snapshot, carried []string, red receipt.RedTest) (prtemplate.Reference, bool) {
	outer, _, _ := strings.Cut(red.Name, "/")
	for _, file := range slices.Concat(carried, []string{red.File}, repo.Mentioning(ctx, work, outer)) {
		if red.File != "" && !evidence.SameFile(file, red.File) {
			continue
		}
		source, _ := repo.WorkTree(work).Read(ctx, file)
		for _, test := range catalog.Parse(file, source).Tests {
			inSuite := len(test.Suites) == 0 || strings.Contains(red.Suite+red.Name, test.Suites[len(test.Suites)-1])
			if !inSuite || !test.Matches(red.Name) && test.Name != outer {
				continue
			}
			oracle := prtemplate.Reference{Path: file, Test: append(slices.Clone(test.Suites), test.Name)}
			// A backtick would end the answer's code span, so the file stands for such a test.
			if strings.Contains(test.FullName(), "`") {
				oracle.Test = nil
			}
			return oracle, true
		}
	}
	return prtemplate.Reference{}, false
}
