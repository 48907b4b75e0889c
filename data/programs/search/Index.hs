-- | Turns text into terms, and pages into an inverted index.
module Index (analyse, buildIndex, saveIndex) where

import Data.Char (isAlpha, toLower)
import qualified Data.IntMap.Strict as IntMap
import Data.List (foldl', isSuffixOf)
import qualified Data.Map.Strict as Map

import Buffer
import Model

buildIndex :: [Page] -> Index
buildIndex = foldl' indexPage Map.empty

indexPage :: Index -> Page -> Index
indexPage index page = Map.foldlWithKey' (addPosting (pageId page)) index (termCounts page)

addPosting :: Int -> Index -> String -> Int -> Index
addPosting page index term count =
  Map.insertWith IntMap.union term (IntMap.singleton page count) index

termCounts :: Page -> Map.Map String Int
termCounts page = Map.fromListWith (+) [(term, 1) | term <- analyse (body page)]

analyse :: String -> [String]
analyse text = [stem word | word <- tokenise text, not (isStopWord word)]

tokenise :: String -> [String]
tokenise text = map foldCase (words text)

foldCase :: String -> String
foldCase word = map toLower (filter isAlpha word)

isStopWord :: String -> Bool
isStopWord word = word `elem` ["n", "dan", "fan", "kan", "man", "pan", "ran", "tan"]

stem :: String -> String
stem word = foldl' stripSuffix word ["ly", "ing", "ed", "s"]

stripSuffix :: String -> String -> String
stripSuffix word suffix
  | suffix `isSuffixOf` word = take (length word - length suffix) word
  | otherwise = word

saveIndex :: Index -> Buffer
saveIndex index = Map.foldlWithKey' writeTerm empty index

writeTerm :: Buffer -> String -> IntMap.IntMap Int -> Buffer
writeTerm out term postings = append out (term ++ encodeGaps (IntMap.keys postings))

encodeGaps :: [Int] -> String
encodeGaps pages = concatMap (\gap -> ' ' : show gap) (zipWith (-) pages (0 : pages)) ++ "\n"
