# The public names. `__init__.py` reads this list, and imports each name on its first use.

from certify.algebra.results import Enclosure as Enclosure
from certify.auditing.audit import audit as audit
from certify.bridge.read import from_torch as from_torch
from certify.bridge.read import to_torch as to_torch
from certify.bridge.replay import replay as replay
from certify.checking.check import check as check
from certify.checking.check import check_all as check_all
from certify.checking.read_off import at as at
from certify.checking.read_off import family_of as family_of
from certify.checking.verdict import Verdict as Verdict
from certify.comparing import Comparison as Comparison
from certify.comparing import compare as compare
from certify.datasets.dataset import dataset as dataset
from certify.datasets.read import load_split as load_split
from certify.deciding import Decision as Decision
from certify.deciding import decide as decide
from certify.evaluate.values import eval as eval
from certify.generate.certificate import Certificate as Certificate
from certify.generate.locality.prove import prove as prove
from certify.generate.refutation.refute import refute as refute
from certify.generate.separation.separate import separate as separate
from certify.graphs.build import graph as graph
from certify.inputs import load as load
from certify.inputs import parse as parse
from certify.language.expression import Expression as Expression
from certify.report.explanation import explain as explain
from certify.screening.architecture import architecture as architecture
from certify.screening.screen import screen as screen
from certify.support.errors import CertifyError as CertifyError
from certify.support.errors import InputError as InputError
from certify.support.errors import NoClaim as NoClaim
from certify.support.errors import Rejected as Rejected
from certify.theorems.compiling import lean as lean
from certify.training.own_loop import growth_penalty as growth_penalty
from certify.training.own_loop import has_collapsed as has_collapsed
from certify.training.own_loop import polish as polish
from certify.training.own_loop import regularise as regularise
from certify.training.own_loop import sparsity_penalty as sparsity_penalty
from certify.training.train import Trained as Trained
from certify.training.train import train as train
from certify.translation import translate as translate

__version__: str
