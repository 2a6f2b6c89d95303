class SHAPES_API Circle : public Shape {
public:
    double area() const {
        return 3.14 * r * r;
    }
private:
    double r = 1;
};
