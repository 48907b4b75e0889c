{-# LANGUAGE BangPatterns #-}

-- | PageRank over a dense matrix: tight loops that take long and allocate next to nothing.
module Rank (rankPages) where

import Data.Array.Base (numElements, unsafeAt)
import Data.Array.Unboxed

import Model

type Matrix = UArray Int Double

rankPages :: Settings -> [Page] -> Ranks
rankPages settings pages = powerIterate settings (linkMatrix count pages) uniform
  where
    count = pageCount settings
    uniform = listArray (0, count - 1) (repeat (1 / fromIntegral count))

linkMatrix :: Int -> [Page] -> Matrix
linkMatrix count pages =
  accumArray (+) 0 (0, count * count - 1) $
    [ (target * count + pageId page, 1 / fromIntegral (length (links page)))
    | page <- pages
    , target <- links page
    ]

powerIterate :: Settings -> Matrix -> Ranks -> Ranks
powerIterate settings matrix = go (rankRounds settings)
  where
    go 0 !ranks = ranks
    go rounds !ranks = go (rounds - 1 :: Int) (spreadRank (damping settings) matrix ranks)

spreadRank :: Double -> Matrix -> Ranks -> Ranks
spreadRank follow matrix ranks =
  listArray (bounds ranks) [jump + follow * dotProduct matrix ranks row | row <- indices ranks]
  where
    jump = (1 - follow) / fromIntegral (numElements ranks)

dotProduct :: Matrix -> Ranks -> Int -> Double
dotProduct !matrix !ranks !row = go 0 0
  where
    !count = numElements ranks
    go !total !column
      | column == count = total
      | otherwise =
          go (total + unsafeAt matrix (row * count + column) * unsafeAt ranks column) (column + 1)
