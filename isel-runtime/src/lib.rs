//! The DAG, matcher and machine instructions behind generated instruction selectors.
