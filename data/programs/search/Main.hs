-- | A toy search engine: crawl a made-up site, index and rank it, then answer queries.
module Main (main) where

import Control.Exception (evaluate)
import System.Environment (getArgs)

import qualified Buffer
import Corpus
import Index
import Model
import Rank
import Report
import Search

main :: IO ()
main = do
  args <- getArgs
  case map read args of
    [pages, queries] -> run defaultSettings {pageCount = pages, queryCount = queries}
    _ -> fail "usage: search PAGES QUERIES"

run :: Settings -> IO ()
run settings = do
  site <- buildSite settings
  served <- serveQueries settings site
  putStrLn (show served ++ " bytes served")

buildSite :: Settings -> IO Site
buildSite settings = do
  let pages = crawl settings
      index = buildIndex pages
  stored <- evaluate (Buffer.size (saveIndex index))
  putStrLn (show stored ++ " bytes of index")
  evaluate (Site pages index (rankPages settings pages))

serveQueries :: Settings -> Site -> IO Int
serveQueries settings site =
  evaluate (sum (map (handleRequest settings site) (sampleQueries settings)))

handleRequest :: Settings -> Site -> String -> Int
handleRequest settings site query =
  Buffer.size (renderPage query (answerQuery settings site query))
