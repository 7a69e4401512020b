// Writes Kronecker graphs and grids as edge files. The same arguments give the same bytes on
// every machine.
#include <getopt.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace {

constexpr const char *usage = R"(Usage: generate_graph [options] kronecker SCALE FILE
       generate_graph [options] grid ROWS COLUMNS FILE

kronecker  2^SCALE vertices with shuffled ids and Graph500's skew; loops and duplicates stay
grid       vertices numbered row by row, with an edge each way between neighbours

  --format F            binary32 (default), binary64, or text with one "source target" a line
  --edges-per-vertex N  for kronecker (default 16)
  --seed N              for kronecker (default 1)
  --help                show this text
)";

enum class Format { binary32, binary64, text };

struct Request {
  std::vector<std::string> words;
  Format format = Format::binary32;
  uint64_t edges_per_vertex = 16;
  uint64_t seed = 1;
  bool help = false;
};

// SplitMix64. The standard library's distributions differ between implementations.
class Random {
public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

private:
  uint64_t state_;
};

class EdgeFile {
public:
  EdgeFile(std::string path, Format format)
      : path_(std::move(path)), format_(format), file_(std::fopen(path_.c_str(), "wb")) {
    require(file_ != nullptr);
  }

  void add(uint64_t source, uint64_t target) {
    append(source, ' ');
    append(target, '\n');
    if (used_ >= block_bytes) {
      flush();
    }
  }

  void close() {
    flush();
    require(std::fclose(file_) == 0);
  }

private:
  static constexpr size_t block_bytes = size_t{1} << 20U;
  static constexpr size_t longest_id = 21;

  void append(uint64_t id, char separator) {
    char *end = block_.data() + used_;
    if (format_ == Format::text) {
      end = std::to_chars(end, end + longest_id, id).ptr;
      *end++ = separator;
    } else {
      for (unsigned byte = 0; byte < 8; ++byte) {
        end[byte] = static_cast<char>(id >> (8 * byte));
      }
      end += format_ == Format::binary32 ? 4 : 8;
    }
    used_ = static_cast<size_t>(end - block_.data());
  }

  void flush() {
    require(std::fwrite(block_.data(), 1, used_, file_) == used_);
    used_ = 0;
  }

  void require(bool succeeded) const {
    if (!succeeded) {
      throw std::system_error(errno, std::generic_category(), path_);
    }
  }

  std::string path_;
  Format format_;
  std::FILE *file_;
  std::vector<char> block_ = std::vector<char>(block_bytes + 2 * longest_id);
  size_t used_ = 0;
};

std::vector<uint32_t> shuffled_ids(uint64_t count, Random &random) {
  std::vector<uint32_t> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  for (uint64_t left = count; left > 1; --left) {
    std::swap(ids[left - 1], ids[random.next() % left]);
  }
  return ids;
}

// Descends the adjacency matrix, into its quadrants with probabilities .57, .19, .19 and .05.
std::pair<uint32_t, uint32_t> kronecker_edge(uint64_t scale, Random &random) {
  constexpr uint64_t draws = 1U << 16U;
  constexpr uint64_t top_right = draws * 57 / 100;
  constexpr uint64_t bottom_left = draws * 76 / 100;
  constexpr uint64_t bottom_right = draws * 95 / 100;
  uint32_t row = 0;
  uint32_t column = 0;
  uint64_t bits = 0;
  for (uint64_t level = 0; level < scale; ++level) {
    bits = level % 4 == 0 ? random.next() : bits / draws;
    const uint64_t draw = bits % draws;
    const uint32_t quadrant = static_cast<uint32_t>(draw >= top_right) +
                              static_cast<uint32_t>(draw >= bottom_left) +
                              static_cast<uint32_t>(draw >= bottom_right);
    row = 2 * row + quadrant / 2;
    column = 2 * column + quadrant % 2;
  }
  return {row, column};
}

void write_kronecker(uint64_t scale, const Request &request, EdgeFile file) {
  Random random(request.seed);
  const std::vector<uint32_t> ids = shuffled_ids(uint64_t{1} << scale, random);
  for (uint64_t left = ids.size() * request.edges_per_vertex; left > 0; --left) {
    const auto [row, column] = kronecker_edge(scale, random);
    file.add(ids[row], ids[column]);
  }
  file.close();
}

void write_grid(uint64_t rows, uint64_t columns, EdgeFile file) {
  for (uint64_t vertex = 0; vertex < rows * columns; ++vertex) {
    if (vertex >= columns) {
      file.add(vertex, vertex - columns);
    }
    if (vertex % columns > 0) {
      file.add(vertex, vertex - 1);
    }
    if (vertex % columns + 1 < columns) {
      file.add(vertex, vertex + 1);
    }
    if (vertex + columns < rows * columns) {
      file.add(vertex, vertex + columns);
    }
  }
  file.close();
}

uint64_t parse_number(const std::string &name, const std::string &text, uint64_t lowest,
                      uint64_t highest) {
  uint64_t value = 0;
  const char *end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || value < lowest || value > highest) {
    throw std::invalid_argument(name + " must be a whole number from " + std::to_string(lowest) +
                                " to " + std::to_string(highest) + ", not '" + text + "'");
  }
  return value;
}

Format parse_format(const std::string &text) {
  if (text == "binary32") {
    return Format::binary32;
  }
  if (text == "binary64") {
    return Format::binary64;
  }
  if (text == "text") {
    return Format::text;
  }
  throw std::invalid_argument("--format must be binary32, binary64 or text, not '" + text + "'");
}

Request parse_request(int argc, char **argv) {
  const std::vector<option> options = {{"format", required_argument, nullptr, 'f'},
                                       {"edges-per-vertex", required_argument, nullptr, 'e'},
                                       {"seed", required_argument, nullptr, 's'},
                                       {"help", no_argument, nullptr, 'h'},
                                       {}};
  Request request;
  for (int found = 0; (found = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    switch (found) {
    case 'f':
      request.format = parse_format(optarg);
      break;
    case 'e':
      request.edges_per_vertex = parse_number("--edges-per-vertex", optarg, 1, UINT32_MAX);
      break;
    case 's':
      request.seed = parse_number("--seed", optarg, 0, UINT64_MAX);
      break;
    case 'h':
      request.help = true;
      break;
    default:
      throw std::invalid_argument("see --help for the options");
    }
  }
  request.words.assign(argv + optind, argv + argc);
  return request;
}

void generate(const Request &request) {
  const std::vector<std::string> &words = request.words;
  if (request.help) {
    std::printf("%s", usage);
  } else if (words.size() == 3 && words[0] == "kronecker") {
    const uint64_t scale = parse_number("SCALE", words[1], 1, 32);
    write_kronecker(scale, request, EdgeFile(words[2], request.format));
  } else if (words.size() == 4 && words[0] == "grid") {
    const uint64_t rows = parse_number("ROWS", words[1], 1, UINT32_MAX);
    const uint64_t columns =
        parse_number("COLUMNS", words[2], rows == 1 ? 2 : 1, (uint64_t{1} << 32U) / rows);
    write_grid(rows, columns, EdgeFile(words[3], request.format));
  } else {
    throw std::invalid_argument(
        "expected 'kronecker SCALE FILE' or 'grid ROWS COLUMNS FILE'; see --help");
  }
}

} // namespace

int main(int argc, char **argv) {
  try {
    generate(parse_request(argc, argv));
    return 0;
  } catch (const std::exception &error) {
    (void)std::fprintf(stderr, "generate_graph: %s\n", error.what());
    return 1;
  }
}
