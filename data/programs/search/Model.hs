{-# LANGUAGE DeriveDataTypeable #-}
{-# LANGUAGE DeriveGeneric #-}

-- | Shared types. The derived instances make this the slowest module to compile.
module Model where

import Data.Array.Unboxed (UArray)
import Data.Data (Data)
import Data.IntMap.Strict (IntMap)
import Data.Map.Strict (Map)
import GHC.Generics (Generic)

data Settings = Settings
  { pageCount, queryCount, sentencesPerPage, wordsPerSentence, linksPerPage :: Int
  , vocabularySize, rankRounds, hitsPerPage, snippetWords :: Int
  , damping, rankWeight :: Double
  }
  deriving (Eq, Ord, Show, Read, Data, Generic)

data Page = Page {pageId :: Int, title :: String, body :: String, links :: [Int]}
  deriving (Eq, Ord, Show, Read, Data, Generic)

data Hit = Hit {hitPage :: Page, score :: Double, snippet :: String}
  deriving (Eq, Ord, Show, Read, Data, Generic)

-- | For each term, how often it occurs on each page.
type Index = Map String (IntMap Int)

type Ranks = UArray Int Double

data Site = Site {sitePages :: [Page], siteIndex :: !Index, siteRanks :: !Ranks}

defaultSettings :: Settings
defaultSettings =
  Settings
    { pageCount = 1000
    , queryCount = 100
    , sentencesPerPage = 20
    , wordsPerSentence = 12
    , linksPerPage = 12
    , vocabularySize = 2000
    , rankRounds = 300
    , hitsPerPage = 40
    , snippetWords = 50
    , damping = 0.85
    , rankWeight = 100
    }
