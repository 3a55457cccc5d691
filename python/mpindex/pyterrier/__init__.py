"""An index as stages of PyTerrier's pipelines. It needs PyTerrier, but no Java.

    index = MpindexIndex("index").index(documents)
    pipeline = index.bm25() % 100 >> index.text_loader() >> reranker
"""

from ._artifact import Indexer, MpindexIndex, artifact_metadata
from ._ranking import Feedback, Retriever
from ._text import TextLoader

__all__ = ["Feedback", "Indexer", "MpindexIndex", "Retriever", "TextLoader", "artifact_metadata"]
