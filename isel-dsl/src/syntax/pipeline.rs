//! Parses a long text on a thread of its own, ahead of evaluation.

use std::sync::mpsc;
use std::thread;

use super::ast::Statement;
use super::parser::Parser;

/// Below this many bytes, a thread costs more than it saves.
const LONG_TEXT: usize = 128 << 10;
const BATCH: usize = 64;
const STACK_BYTES: usize = 128 << 20;

/// Hands each statement at the top of `text` to `consume`, until that returns `false`.
pub(crate) fn parse(text: &str, mut consume: impl FnMut(&Statement) -> bool) {
    thread::scope(|scope| {
        let (send, receive) = mpsc::sync_channel::<Vec<Statement>>(256);
        // Memory is freed fastest by the thread that allocated it.
        let (give_back, spent) = mpsc::channel();
        let produce = move || {
            let mut parser = Parser::new(text);
            let batches =
                std::iter::repeat_with(|| parser.by_ref().take(BATCH).collect::<Vec<_>>());
            for batch in batches.take_while(|batch| !batch.is_empty()) {
                if send.send(batch).is_err() {
                    break;
                }
                spent.try_iter().for_each(drop);
            }
            drop(send);
            spent.iter().for_each(drop);
        };
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        if text.len() < LONG_TEXT || builder.spawn_scoped(scope, produce).is_err() {
            Parser::new(text).all(|statement| consume(&statement));
        } else {
            receive
                .into_iter()
                .all(|batch| batch.iter().all(&mut consume) && give_back.send(batch).is_ok());
        }
    });
}
