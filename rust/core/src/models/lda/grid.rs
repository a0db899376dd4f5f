//! The tokens, dealt into blocks that can be sampled side by side.

use std::cmp::Reverse;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::draw::{Counts, MAX_BATCH, Sampler, Token};
use super::{MAX_COUNT, MAX_TOKENS, Model, Settings};
use crate::error::require;
use crate::lanes::Padded;
use crate::random::Random;
use crate::{Pattern, Result, Runtime};

/// With fewer tokens in a block, handing it to a thread would cost more than it saves.
const MIN_BLOCK_TOKENS: u64 = 4096;
const MAX_PARTS: u64 = 64;
/// A batch may hold one token in so many of the corpus.
const TOKENS_PER_BATCHED: u64 = 256;

/// Documents or words, dealt into parts with about equally many tokens.
struct Deal {
    /// Each one's part, and its row there.
    places: Vec<(u32, u32)>,
    members: Vec<Vec<u32>>,
}

impl Deal {
    fn new(lengths: &[u64], parts: usize) -> Self {
        let mut longest_first: Vec<_> = (0..lengths.len()).collect();
        longest_first.sort_by_key(|&item| Reverse(lengths[item]));
        let mut deal = Self { places: vec![(0, 0); lengths.len()], members: vec![vec![]; parts] };
        let mut loads = vec![0; parts];
        for item in longest_first {
            let part = (0..parts).min_by_key(|&part| loads[part]).unwrap_or(0);
            loads[part] += lengths[item];
            deal.places[item] = (part as u32, deal.members[part].len() as u32);
            deal.members[part].push(item as u32);
        }
        deal
    }

    fn tables(&self, topics: usize, cell: impl Fn(usize, usize) -> f32) -> Vec<Padded> {
        let table = |members: &Vec<u32>| {
            Padded::from_fn(members.len(), topics, |row, topic| cell(members[row] as usize, topic))
        };
        self.members.iter().map(table).collect()
    }

    fn join(&self, tables: &[Padded]) -> Padded {
        let rows = self.places.iter().map(|&(part, row)| tables[part as usize].row(row as usize));
        Padded { lines: rows.flatten().copied().collect(), ..tables[0] }
    }
}

/// One part of the documents, with its tokens by the part that their word is in.
struct Stripe {
    documents: Padded,
    blocks: Vec<Vec<Token>>,
    random: Random,
}

pub(super) struct Grid {
    settings: Settings,
    sampler: Sampler,
    document_deal: Deal,
    word_deal: Deal,
    stripes: Vec<Stripe>,
    words: Vec<Padded>,
    totals: Vec<f64>,
}

impl Grid {
    /// Gives each token a topic: at random, or drawn from the counts of `start`.
    pub fn new(
        settings: &Settings,
        pattern: &Pattern,
        count: &(impl Fn(usize) -> u32 + Sync),
        start: Option<&Model>,
        runtime: &Runtime,
    ) -> Result<Self> {
        let (document_lengths, word_lengths) = lengths(pattern, count)?;
        let n_tokens: u64 = document_lengths.iter().sum();
        let parts = 1 << (n_tokens / MIN_BLOCK_TOKENS).isqrt().clamp(1, MAX_PARTS).ilog2();
        let batch = (n_tokens / TOKENS_PER_BATCHED).clamp(1, MAX_BATCH as u64);
        let (document_deal, word_deal) =
            rayon::join(|| Deal::new(&document_lengths, parts), || Deal::new(&word_lengths, parts));

        let mut seeds = Random::new(settings.seed);
        let seeds: Vec<_> = (0..parts).map(|_| seeds.next_seed()).collect();
        let stripe = |(members, seed): (&Vec<u32>, u64)| {
            let mut random = Random::new(seed);
            let mut blocks = vec![Vec::new(); parts];
            for (document, &row) in (0..).zip(members) {
                for (entry, &column) in pattern.span(row as usize).zip(pattern.row(row as usize)) {
                    let (part, word) = word_deal.places[column as usize];
                    for _ in 0..count(entry) {
                        let topic = random.below(settings.topics) as u32;
                        blocks[part as usize].push(Token { document, word, topic });
                    }
                }
                runtime.progress.check()?;
            }
            // The tokens of a batch should share neither document nor word.
            blocks.iter_mut().for_each(|tokens| random.shuffle(tokens));
            Ok(Stripe { documents: Padded::zeros(members.len(), settings.topics), blocks, random })
        };
        let mut grid = Self {
            settings: *settings,
            sampler: Sampler::new(settings, pattern.n_columns(), batch as usize),
            stripes: document_deal
                .members
                .par_iter()
                .zip(seeds)
                .map(stripe)
                .collect::<Result<_>>()?,
            words: word_deal.tables(settings.topics, |_, _| 0.0),
            totals: vec![0.0; settings.topics],
            document_deal,
            word_deal,
        };
        if let Some(model) = start {
            grid.draw_from(model, runtime);
        }
        grid.count_tokens(runtime)?;
        Ok(grid)
    }

    fn draw_from(&mut self, Model { documents, words, .. }: &Model, runtime: &Runtime) {
        let Settings { topics, alpha, beta, .. } = self.settings;
        let total = |topic| (0..words.n_rows()).map(|word| words.cell(word, topic) + beta).sum();
        let totals: Vec<f32> = (0..topics).map(total).collect();
        let theta = self.document_deal.tables(topics, |d, k| documents.cell(d, k) + alpha);
        let phi = self.word_deal.tables(topics, |w, k| (words.cell(w, k) + beta) / totals[k]);
        self.stripes.par_iter_mut().zip(&theta).for_each(|(stripe, theta)| {
            for (tokens, phi) in stripe.blocks.iter_mut().zip(&phi) {
                dispatch!(runtime.level, simd =>
                    self.sampler.draw_from(simd, tokens, theta, phi, &mut stripe.random));
            }
        });
    }

    fn count_tokens(&mut self, runtime: &Runtime) -> Result<()> {
        self.for_each_block(runtime, |_, tokens, counts, _| {
            for &Token { document, word, topic } in tokens.iter() {
                *counts.documents.cell_mut(document as usize, topic as usize) += 1.0;
                *counts.words.cell_mut(word as usize, topic as usize) += 1.0;
                counts.totals[topic as usize] += 1.0;
            }
        })
    }

    pub fn sweep(&mut self, runtime: &Runtime) -> Result<()> {
        self.for_each_block(runtime, |sampler, tokens, counts, random| {
            dispatch!(runtime.level, simd => sampler.resample(simd, tokens, counts, random));
        })
    }

    /// Visits the grid diagonal by diagonal, pooling the topic totals after each.
    fn for_each_block(
        &mut self,
        runtime: &Runtime,
        visit: impl Fn(&Sampler, &mut [Token], &mut Counts, &mut Random) + Sync,
    ) -> Result<()> {
        let parts = self.stripes.len();
        for diagonal in 0..parts {
            let pairs = self.stripes.par_iter_mut().zip(&mut self.words).enumerate();
            let visit_block = |(part, (stripe, words)): (usize, (&mut Stripe, _))| {
                let Stripe { documents, blocks, random } = stripe;
                let mut counts = Counts { documents, words, totals: self.totals.clone() };
                visit(&self.sampler, &mut blocks[(part + diagonal) % parts], &mut counts, random);
                counts.totals
            };
            let seen: Vec<_> = pairs.map(visit_block).collect();
            for (topic, total) in self.totals.iter_mut().enumerate() {
                *total += seen.iter().map(|totals| totals[topic] - *total).sum::<f64>();
            }
            self.words.rotate_left(1);
            runtime.progress.check()?;
        }
        Ok(())
    }

    pub fn into_model(self) -> Model {
        let documents: Vec<_> = self.stripes.into_iter().map(|stripe| stripe.documents).collect();
        Model {
            settings: self.settings,
            documents: self.document_deal.join(&documents),
            words: self.word_deal.join(&self.words),
        }
    }
}

/// The tokens of each document and of each word.
fn lengths(pattern: &Pattern, count: impl Fn(usize) -> u32) -> Result<(Vec<u64>, Vec<u64>)> {
    let (mut documents, mut words) = (vec![0; pattern.n_rows()], vec![0; pattern.n_columns()]);
    for (row, length) in documents.iter_mut().enumerate() {
        for (entry, &column) in pattern.span(row).zip(pattern.row(row)) {
            *length += u64::from(count(entry));
            words[column as usize] += u64::from(count(entry));
        }
    }
    require!(
        documents.iter().chain(&words).all(|&length| length <= MAX_COUNT)
            && documents.iter().sum::<u64>() <= MAX_TOKENS,
        "LDA takes at most {MAX_TOKENS} tokens, and {MAX_COUNT} in one row or column; \
         scale the counts down"
    );
    Ok((documents, words))
}
