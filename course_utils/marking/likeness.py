"""Put answers in an order in which like ones come in a row."""

from collections.abc import Mapping

from course_utils.pages.markup import MAX_MARKDOWN

WORDS = r"\\?\w+"  # Also LaTeX's commands, numbers and single letters.


def in_a_row(texts: Mapping[str, str]) -> list[str]:
    """Return the keys of `texts` as the leaves of a clustering by wording, the empty ones last."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    keys = sorted((key for key in texts if texts[key]), key=lambda key: (texts[key], key))
    if len(keys) > 2:
        words = HashingVectorizer(
            token_pattern=WORDS, ngram_range=(1, 2), alternate_sign=False, norm=None
        )
        counts = words.transform(texts[key][:MAX_MARKDOWN] for key in keys)
        vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        distances = (1 - (vectors @ vectors.T).toarray()).clip(0)
        keys = [
            keys[i] for i in leaves_list(linkage(squareform(distances, checks=False), "average"))
        ]
    return keys + sorted(key for key in texts if not texts[key])
