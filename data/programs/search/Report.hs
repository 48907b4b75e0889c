-- | Renders hits as HTML.
module Report (renderPage) where

import Data.List (foldl')
import Numeric (showFFloat)

import Buffer
import Model

renderPage :: String -> [Hit] -> Buffer
renderPage query hits = renderResults (element "h1" empty query) hits

renderResults :: Buffer -> [Hit] -> Buffer
renderResults out hits = foldl' renderHit out hits

renderHit :: Buffer -> Hit -> Buffer
renderHit out hit = renderLinks (renderSnippet (renderTitle out hit) hit) hit

renderTitle :: Buffer -> Hit -> Buffer
renderTitle out hit = element "small" heading (showFFloat (Just 2) (score hit) "")
  where
    heading = element "h2" out (title (hitPage hit))

renderSnippet :: Buffer -> Hit -> Buffer
renderSnippet out hit = escapeHtml out (snippet hit)

renderLinks :: Buffer -> Hit -> Buffer
renderLinks out hit = foldl' anchor out (links (hitPage hit))

anchor :: Buffer -> Int -> Buffer
anchor out page = append out ("<a href=" ++ show page ++ ">#</a>")

element :: String -> Buffer -> String -> Buffer
element tag out text = foldl' append out ["<" ++ tag ++ ">", text, "</" ++ tag ++ ">"]

-- | The culprit: it appends one character at a time, copying the whole page for each.
escapeHtml :: Buffer -> String -> Buffer
escapeHtml out text = foldl' (\page -> append page . entity) out text
  where
    entity '<' = "&lt;"
    entity '&' = "&amp;"
    entity other = [other]
