# frozen_string_literal: true

# Solves the queens puzzle under StackProf: ruby queens.rb MODE SIZE > profile.json
require 'json'
require 'stackprof'

def safe?(placed, column)
  placed.each_with_index.none? do |other, row|
    other == column || (other - column).abs == placed.size - row
  end
end

def solve(size, placed = [])
  return 1 if placed.size == size

  (0...size).sum { |column| safe?(placed, column) ? solve(size, placed + [column]) : 0 }
end

profile = StackProf.run(mode: ARGV.fetch(0).to_sym, raw: true) { solve(Integer(ARGV.fetch(1))) }
puts JSON.generate(profile)
