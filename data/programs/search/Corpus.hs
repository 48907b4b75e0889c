-- | Makes up pages and queries, the same ones on every run.
module Corpus (crawl, sampleQueries) where

import Data.Bits (shiftR, xor)
import Data.Char (toUpper)

import Model

crawl :: Settings -> [Page]
crawl settings = map (fetchPage settings) [0 .. pageCount settings - 1]

fetchPage :: Settings -> Int -> Page
fetchPage settings n = Page n (sentence settings n) (article settings n) (outLinks settings n)

article :: Settings -> Int -> String
article settings = unwords . map (sentence settings) . take (sentencesPerPage settings) . randoms

sentence :: Settings -> Int -> String
sentence settings seed = capitalise (phrase settings (wordsPerSentence settings) seed) ++ "."

phrase :: Settings -> Int -> Int -> String
phrase settings count = unwords . map (pickWord settings) . take count . randoms

capitalise :: String -> String
capitalise text = map toUpper (take 1 text) ++ drop 1 text

pickWord :: Settings -> Int -> String
pickWord settings seed = spellWord (seed `mod` limit) ++ ending
  where
    limit = 1 + scramble seed `mod` vocabularySize settings
    ending = ["", "", "s", "ed", "ing", "ly"] !! (seed `div` 7 `mod` 6)

spellWord :: Int -> String
spellWord 0 = "n"
spellWord n = "bdfkmprt" !! (n `mod` 8) : "aiou" !! (n `div` 8 `mod` 4) : spellWord (n `div` 32)

outLinks :: Settings -> Int -> [Int]
outLinks settings = map (`mod` pageCount settings) . take (linksPerPage settings) . randoms

-- | Three words each, the first one mistyped.
sampleQueries :: Settings -> [String]
sampleQueries settings = ['z' : phrase settings 3 (-n) | n <- [1 .. queryCount settings]]

randoms :: Int -> [Int]
randoms seed = [scramble (seed * 8191 + n) | n <- [1 ..]]

scramble :: Int -> Int
scramble n = abs (mixed `xor` (mixed `shiftR` 29)) `shiftR` 8
  where
    mixed = (n + 1) * 6364136223846793005
