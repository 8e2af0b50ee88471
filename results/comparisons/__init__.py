"""The paper's tables over several studies, its design, and its reduction experiment."""
