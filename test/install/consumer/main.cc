#include <iostream>
#include <string>

std::string answer_to(const std::string& question);

int main(int argc, char** argv) try {
    std::cout << answer_to(argv[argc - 1]) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
