"""What a column's name suggests. A name is only a hint: `columns` checks it against the values."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from bot.tables import labels


class Role(Enum):
    ACTUAL = auto()
    PREDICTED = auto()
    SCORE = auto()
    LABEL = auto()  # usually the truth, but some tools call their prediction this
    OUTPUT = auto()  # a result or a model's name, which may be either
    DERIVED = auto()  # worked out from the others, like "correct" or "error"
    OTHER = auto()


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ACTUAL = _set(
    "actual actuals true truth truths gold golden groundtruth gt obs observed expected reference references ref real"
    " ytrue ytest truelabel ideal aktual asli sebenarnya sesungguhnya kenyataan"
)
PREDICTED = _set(
    "pred preds predict predicts predicted prediction predictions ypred yhat hat predlabel detected guess guessed"
    " forecast inferred classified prediksi diprediksi terprediksi tebakan terdeteksi"
)
_PREDICTED_IF_ALONE = _set("estimate estimated flagged")  # unlike in EstimatedSalary
ONLY_THE_TRUTH = _set("actual actuals truth groundtruth aktual asli sebenarnya sesungguhnya kenyataan")
ONLY_A_TARGET = _set("label labels target targets y")
MODEL_NAME = {("model",), ("classifier",), ("algorithm",), ("algoritma",)}
CHANCE = _set("p prob probs proba probas probability probabilities yprob yproba chance probabilitas peluang")
CONFIDENCE = _set("confidence conf certainty keyakinan kepercayaan")
SCORE = CHANCE | CONFIDENCE | _set("score scores yscore skor logit logits margin decile propensity risk risiko")
LABEL = _set("label labels target targets class classes y outcome kelas")
OUTPUT = _set(
    "result results output outputs response answer decision verdict classification hasil jawaban klasifikasi keputusan"
    " model classifier clf baseline svm svc rf xgb xgboost lgbm lightgbm catboost knn lr logreg logistic regression"
    " nb bayes dt tree forest mlp nn cnn lstm gbm bert roberta gpt llm llama claude gemini judge"
)
_DERIVED = _set(
    "correct incorrect correctness match matches wrong error errors diff difference residual accuracy benar salah"
    " selisih sesuai time timestamp date latency ms version waktu tanggal"
)
_FILLER = LABEL | _set("value values nilai hasil of the ground raw for function data test idx encoded")
_COUNT = _set("count counts n freq frequency size total num number rows cases of 1 jumlah jml banyak frekuensi data")
TOTAL = _set("total totals subtotal sum jumlah accuracy akurasi")
SUMMARY = _set(
    "total totals all sum subtotal grand mean average avg count accuracy precision recall error errors rate"
    " source note notes generated exported jumlah rata akurasi sumber catatan keterangan"
)
_ROLE_WORDS = ACTUAL | PREDICTED | SCORE | _FILLER


@dataclass(frozen=True)
class Hint:
    role: Role
    words: tuple[str, ...]

    @property
    def rest(self) -> tuple[str, ...]:
        """What the name says besides its role: a model, a target or a class."""
        return tuple(word for word in self.words if word not in _ROLE_WORDS)

    @property
    def target(self) -> str:
        """What is being predicted, if the name says: fraud, in is_fraud and in predicted_fraud."""
        return "".join(word for word in self.rest if word not in ("is", "has"))

    @property
    def is_plain(self) -> bool:
        """Whether the name says nothing but its role, as expected_output does and gold_member does not."""
        return all(word in OUTPUT or word in ("correct", "benar") or word.isdecimal() for word in self.rest)

    def says(self, vocabulary: frozenset[str]) -> bool:
        return not vocabulary.isdisjoint(self.words)


def hint(name: str) -> Hint:
    words = tuple(labels.words(name))
    return Hint(_role(name, words), words)


def _role(name: str, words: tuple[str, ...]) -> Role:
    said = set(words)
    if len(words) == 2 and said & {"correct", "benar"} and said & (LABEL | {"answer", "jawaban"}):
        return Role.ACTUAL
    if words[:1] == ("true",) and said & {"positive", "negative"}:
        return Role.DERIVED
    # pred_time is about the prediction, but "predicted on time" is one.
    is_output = "predicted" in said or (said & PREDICTED and said - _DERIVED - _ROLE_WORDS - OUTPUT - {"is"})
    if said & _DERIVED and not (is_output or (said & ACTUAL and not said & PREDICTED)):
        return Role.DERIVED
    if said & _PREDICTED_IF_ALONE and said <= _PREDICTED_IF_ALONE | _FILLER:
        return Role.PREDICTED
    if said & PREDICTED or words[:2] == ("scored", "labels"):
        return Role.SCORE if said & (SCORE - {"risk", "risiko"}) or "raw" in said else Role.PREDICTED
    # In prob_true or p_real the last word is a class, not the truth.
    if (said & ACTUAL and words[0] not in CHANCE | CONFIDENCE and words != ("score", "true")) or words == ("y", "test"):
        return Role.ACTUAL
    if words and words[-1] in LABEL and not said & CHANCE and said & {"risk", "risiko"}:
        return Role.LABEL
    if (
        said & (SCORE - {"p"})
        or re.match(r"p(?![a-z])(?![ _-]?val)", name, re.IGNORECASE)
        or words == ("decision", "function")
    ):
        return Role.SCORE
    if said & LABEL:
        return Role.OUTPUT if said & (OUTPUT - {"hasil"}) else Role.LABEL
    return Role.OUTPUT if said & OUTPUT else Role.OTHER


def squash(name: str) -> str:
    """For matching a typed name to a header, whatever its case, spacing and punctuation."""
    return "".join(labels.words(name)) or name.strip()


def is_count(name: str) -> bool:
    words = set(labels.words(name))
    return bool(words - {"of", "1", "data", "number"}) and words <= _COUNT


def is_summary(cell: str) -> bool:
    return not SUMMARY.isdisjoint(labels.words(cell)[:1])
