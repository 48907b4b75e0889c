-- | Answers a query: corrects its spelling, scores the pages and cuts snippets from the best.
module Search (answerQuery) where

import Data.Array.Unboxed ((!))
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap
import Data.List (foldl', sortOn)
import qualified Data.Map.Strict as Map

import Index
import Model

answerQuery :: Settings -> Site -> String -> [Hit]
answerQuery settings site query = map (makeHit settings site terms) best
  where
    terms = parseQuery (siteIndex site) query
    best = topPages settings (scorePages settings site terms)

parseQuery :: Index -> String -> [String]
parseQuery index query = map (correctSpelling index) (analyse query)

correctSpelling :: Index -> String -> String
correctSpelling index term
  | term `Map.member` index = term
  | otherwise = nearestTerm term (Map.keys index)

nearestTerm :: String -> [String] -> String
nearestTerm term known = snd (minimum [(editDistance term other, other) | other <- known])

editDistance :: String -> String -> Int
editDistance from to = last (foldl' (nextRow from) [0 .. length from] to)

nextRow :: String -> [Int] -> Char -> [Int]
nextRow from row letter = scanl cell (head row + 1) (zip3 from row (tail row))
  where
    cell left (other, diagonal, above) =
      min (min left above + 1) (diagonal + fromEnum (other /= letter))

scorePages :: Settings -> Site -> [String] -> IntMap Double
scorePages settings site terms =
  IntMap.mapWithKey boost (IntMap.unionsWith (+) (map (termScores settings site) terms))
  where
    boost page relevance = relevance + rankWeight settings * siteRanks site ! page

termScores :: Settings -> Site -> String -> IntMap Double
termScores settings site term = IntMap.map (\count -> fromIntegral count * rarity) postings
  where
    postings = Map.findWithDefault IntMap.empty term (siteIndex site)
    rarity = log (fromIntegral (pageCount settings) / fromIntegral (IntMap.size postings))

topPages :: Settings -> IntMap Double -> [(Int, Double)]
topPages settings scores = take (hitsPerPage settings) (sortOn (negate . snd) (IntMap.toList scores))

makeHit :: Settings -> Site -> [String] -> (Int, Double) -> Hit
makeHit settings site terms (n, relevance) = Hit page relevance (cutSnippet settings terms page)
  where
    page = sitePages site !! n

cutSnippet :: Settings -> [String] -> Page -> String
cutSnippet settings terms page =
  unwords (take (snippetWords settings) (dropWhile (not . mentions terms) (words (body page))))

mentions :: [String] -> String -> Bool
mentions terms word = any (`elem` terms) (analyse word)
