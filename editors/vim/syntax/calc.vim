" stackcalc. The three lists of words are generated: UPDATE_DOCS=1 cargo test reference
if exists("b:current_syntax")
  finish
endif

syntax keyword calcConstant false nil true
syntax keyword calcKeyword and break catch continue else fn for if import in not or outer return try while xor
syntax keyword calcBuiltin pi tau e phi inf precision exact_limit abs sign floor ceil trunc round sqrt cbrt root hypot numerator denominator exp ln log2 log10 log sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh asinh acosh atanh gamma degrees radians i complex polar re im conj arg solve solve_all minimize maximize integrate derivative matrix dot cross det inverse linear_solve gcd lcm factorial choose perm isqrt powmod is_prime next_prime primes factor divisors digits bit_count bit_length sum product mean median variance stdev quantile mode erf erfc normal_cdf normal_quantile correlation regression polyfit least_squares pmt pv fv npv irr plot histogram speed_of_light c_0 planck boltzmann k_B avogadro N_A gas_constant elementary_charge q_e standard_gravity g_0 gravitational_constant electron_mass m_e proton_mass m_p neutron_mass m_n faraday_constant bohr_radius a_0 rydberg_constant R_inf vacuum_permittivity epsilon_0 vacuum_permeability mu_0 hbar stefan_boltzmann date today now weekday type str int float number numbers as_fraction hex bin oct base list len insert remove_at index_of take drop fill copy reverse enumerate zip tally permutations combinations same flatten unique group_by chunks windows transpose sort min max map filter find any all count reduce memo stack queue heap set push pop peek push_front pop_back is_empty is_full show keys values items get merge remove split lines join trim upper lower replace starts_with ends_with repeat ord chr is_digit is_letter is_space find_numbers matches find_all replace_all read_csv parse_csv to_csv column parse_json to_json print write eprint input read_input write_file read_file args exit error assert clock random random_int seed maze read_maze random_maze queens queens_list queens_one queens_checks board animate_queens animate save_picture
syntax match calcBuiltin "\<\(contains\|display\)\>"
syntax match calcKeyword "\<\(to\|by\|as\|mod\|of\|off\|unit\)\>\ze\s\+[^ =]"
syntax match calcNumber "\<\(0[xbo][0-9a-fA-F_]\+\|\d[0-9_]*\(\.\d[0-9_]*\)\?\([eE][-+]\?\d\+\)\?\)['\"]\?"
syntax match calcComment "#.*"
syntax region calcString start=+\(\<f\)\?\z(["']\)+ skip=+\\.+ end=+\z1+ oneline
syntax region calcString start=+\<r\z(["']\)+ end=+\z1+ oneline
syntax region calcString start=+\(\<[fr]\)\?"""+ skip=+\\.+ end=+"""+

highlight default link calcConstant Constant
highlight default link calcKeyword Statement
highlight default link calcBuiltin Function
highlight default link calcNumber Number
highlight default link calcComment Comment
highlight default link calcString String

let b:current_syntax = "calc"
